plugin_build_dir = meson.current_build_dir()
plugin_options = {
  'cpp_args': '-DPACKAGE="@0@"'.format(meson.project_name()),
  'install': true,
  'install_dir': get_option('libdir') / 'gstreamer-1.0',
  'install_rpath': '$ORIGIN/..',
}
plugins = [
  shared_module(
    'gstfacekit',
    files('facealign.cpp', 'faceattr.cpp', 'facedetect.cpp', 'facefeatures.cpp', 'facejsonenc.cpp', 'faceredact.cpp', 'plugin.cpp', 'stock.cpp'),
    dependencies: gstfacekit,
    kwargs: plugin_options,
  ),
  shared_module(
    'gstfacekitdraw',
    files('facedraw.cpp', 'plugin_draw.cpp'),
    dependencies: [gstfacekit, annotation],
    kwargs: plugin_options,
  ),
  shared_module(
    'gstfacekitrecord',
    files(
      '../base/fragments.cpp',
      '../base/text_track.cpp',
      'facemqttsink.cpp',
      'faceonvifenc.cpp',
      'facereplay.cpp',
      'facesidecarsink.cpp',
      'facesnapshot.cpp',
      'plugin_record.cpp',
      'rtpfaceonvifpay.cpp',
    ),
    dependencies: [
      gstfacekit,
      recording,
      dependency('gstreamer-app-1.0', include_type: 'system'),
      dependency('gstreamer-rtp-1.0', include_type: 'system'),
    ],
    kwargs: plugin_options,
  ),
]
