# shellcheck shell=bash
# Sourced by the pipelines. They run gst-launch-1.0 with an array, so no path is ever parsed as a pipeline.
# shellcheck disable=SC2034

installation=$(dirname "${BASH_SOURCE[0]}")/../env.sh
# shellcheck source=/dev/null
[ ! -f "$installation" ] || . "$installation"

# ANALYSIS replaces the four elements, to give them properties or to add others.
read -ra analysis <<<"${ANALYSIS:-facedetect2 ! facealign ! facefeatures ! faceattr}"
read -ra screen <<<"videoconvert ! ${VIDEO_SINK:-videoflip video-direction=auto ! autovideosink}"
# A camera that loses power closes no connection, and would be waited for forever.
watchdog=(watchdog timeout=10000)
leaky=(queue leaky=downstream max-size-bytes=0)
mp4=(videoconvert ! videoscale ! 'video/x-raw,format=I420,width=[2,16384,2],height=[2,16384,2]'
  ! x264enc speed-preset=superfast tune=zerolatency pass=qual quantizer=22 bitrate=50000 ! mp4mux fragment-duration=1000)
solvay=/usr/share/visp-images-data/ViSP-images/Solvay/Solvay_conference_1927_Version2_2126x1463.png

# Sets `decoded` to the elements that give a source's raw video. An empty source is the demo.
decode() {
  local live=(! "${watchdog[@]}" ! "${leaky[@]}")
  case $1 in
    '')
      if [ ! -f "$solvay" ]; then
        echo "name a source, or install visp-images-data for the demo" >&2
        exit 2
      fi
      # Each frame starts 4 bytes further into the repeated picture, which pans across it.
      decoded=(filesrc "location=$solvay" ! pngdec ! videoconvert ! 'video/x-raw,format=GRAY8'
        ! videocrop top=300 bottom=443 ! imagefreeze num-buffers=212 ! 'video/x-raw,framerate=25/1'
        ! rawvideoparse format=gray8 width=1280 height=720 framerate=25/1 'plane-strides=<2128>'
        'plane-offsets=<0>' frame-size=$((2128 * 720 + 4))
        ! videoconvert ! 'video/x-raw,format=I420') ;;
    /dev/video* | /dev/v4l/*)
      decoded=(v4l2src "device=$1" ! decodebin "${live[@]}" ! videoconvert) ;;
    rtsp*://*)
      decoded=(uridecodebin "uri=$(quoted "$1")" caps=video/x-raw
        source::add-reference-timestamp-meta=true "${live[@]}" ! videoconvert) ;;
    rtmp*://* | rtp://* | srt://* | udp://*)
      decoded=(uridecodebin "uri=$(quoted "$1")" caps=video/x-raw "${live[@]}" ! videoconvert) ;;
    *://*)
      decoded=(uridecodebin "uri=$(quoted "$1")" caps=video/x-raw ! videoconvert) ;;
    *)
      if [ ! -f "$1" ]; then
        echo "'$1' is not a file, a camera or a URI" >&2
        exit 2
      fi
      local decoder=(decodebin caps=video/x-raw)
      # Only the parser reads a photo's EXIF orientation.
      [[ ! ${1,,} =~ \.jpe?g$ ]] || decoder=(jpegparse ! jpegdec)
      decoded=(filesrc "location=$(quoted "$1")" ! "${decoder[@]}" ! videoconvert) ;;
  esac
}

# A property's value as gst-launch-1.0 reads it back unchanged.
quoted() {
  local text=${1//\\/\\\\}
  printf '"%s"' "${text//\"/\\\"}"
}

refuse_existing() {
  if [ -e "$1" ]; then
    echo "'$1' already holds results; name another" >&2
    exit 2
  fi
}

# Prints h264 or h265, as an RTSP camera sends.
codec_of() {
  local said
  said=$(timeout --foreground 30 gst-launch-1.0 -v rtspsrc "location=$(quoted "$1")" latency=0 ! 'application/x-rtp,media=video' \
    ! fakesink num-buffers=1 2>&1) || true
  if [[ $said =~ encoding-name=\(string\)H(26[45]) ]]; then
    echo "h${BASH_REMATCH[1]}"
  else
    { echo "'$1' gives no H.264 or H.265 video"; grep -m1 -A3 ^ERROR <<<"$said" || true; } | facekit scrub >&2
    exit 1
  fi
}

# Passes messages on. rtspsrc can deadlock while it stops after an error, which would prevent a restart.
supervise() {
  local line
  while IFS= read -r line; do
    printf '%s\n' "$line"
    if [[ $line == ERROR* ]]; then
      (sleep 3 && pkill -KILL -P $$ -x gst-launch-1.0) </dev/null >/dev/null 2>&1 &
    fi
  done
}

# Runs a pipeline to its end; Ctrl-C ends it cleanly. GStreamer's own messages quote URIs whole.
launch() {
  trap : INT
  LC_MESSAGES=C gst-launch-1.0 -e -q "$@" 2>&1 | (trap '' INT && supervise | facekit scrub >&2)
  return "${PIPESTATUS[0]}"
}
