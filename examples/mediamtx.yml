# MediaMTX serves a camera with its faces drawn, at rtsp://127.0.0.1:8554/faces and http://127.0.0.1:8888/faces.
# Usage: CAMERA=rtsp://... mediamtx mediamtx.yml
rtspAddress: 127.0.0.1:8554
rtspTransports: [tcp]
hlsAddress: 127.0.0.1:8888
rtmpAddress: 127.0.0.1:1935
webrtc: no
srt: no

paths:
  faces:
    runOnInitRestart: yes
    runOnInit: >-
      facekit launch -- "$CAMERA" facedetect2 ! facealign ! facefeatures ! faceattr ! facedraw
      ! videoconvert ! video/x-raw,format=I420 ! x264enc speed-preset=superfast tune=zerolatency key-int-max=30
      ! flvmux streamable=true ! rtmp2sink sync=false location=rtmp://127.0.0.1:1935/faces/
