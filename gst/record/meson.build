plugins += shared_module(
  'gstfacekitrecord',
  files(
    'facemqttsink.cpp',
    'faceonvifenc.cpp',
    'facereplay.cpp',
    'facesidecarsink.cpp',
    'facesnapshot.cpp',
    'fragments.cpp',
    'plugin.cpp',
    'publishing.cpp',
    'rtpfaceonvifpay.cpp',
    'text_track.cpp',
  ),
  dependencies: [
    element_base,
    dependency('gstreamer-app-1.0', include_type: 'system'),
    dependency('gstreamer-rtp-1.0', include_type: 'system'),
  ],
  link_with: [io_library, onvif_library],
  kwargs: plugin_options,
)
