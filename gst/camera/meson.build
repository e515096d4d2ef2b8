plugins += shared_module(
  'gstfacekitcamera',
  files(
    'backlog.cpp',
    'branch.cpp',
    'connection.cpp',
    'faceanalysis.cpp',
    'facecamerasrc.cpp',
    'link.cpp',
    'outlet.cpp',
    'plugin.cpp',
    'timeline.cpp',
  ),
  dependencies: [element_base, dependency('gstreamer-app-1.0', include_type: 'system'), dependency('gio-2.0', include_type: 'system'), recording, turbojpeg],
  kwargs: plugin_options,
)
