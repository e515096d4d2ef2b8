plugins += shared_module(
  'gstfacekitrecord',
  files(
    'facekafkasink.cpp',
    'facemqttsink.cpp',
    'faceonvifenc.cpp',
    'facerecordsink.cpp',
    'facereplay.cpp',
    'facesidecarsink.cpp',
    'facesnapshot.cpp',
    'fragments.cpp',
    'plugin.cpp',
    'publishing.cpp',
    'rtpfaceonvifpay.cpp',
  ),
  dependencies: [
    element_base,
    recording,
    dependency('gstreamer-rtp-1.0', include_type: 'system'),
  ],
  link_with: [io_library, onvif_library],
  kwargs: plugin_options,
)
