gstreamer = []
foreach name : ['gstreamer-1.0', 'gstreamer-base-1.0', 'gstreamer-video-1.0']
  gstreamer += dependency(name, version: '>= 1.20', include_type: 'system')
endforeach
gst_include = include_directories('.')

# The meta and the element base share a library, so that each type is registered once in a process.
libgstfacekit = shared_library(
  'gstfacekit-1.0',
  files(
    'base/analyser.cpp',
    'base/element.cpp',
    'base/frame.cpp',
    'base/needs.cpp',
    'base/pixels.cpp',
    'base/regions.cpp',
    'base/settings.cpp',
    'base/type.cpp',
    'meta/accessors.cpp',
    'meta/meta.cpp',
  ),
  dependencies: [facekit, gstreamer],
  soversion: 0,
  install: true,
  install_rpath: '$ORIGIN',
)
gstfacekit = declare_dependency(link_with: libgstfacekit, include_directories: gst_include, dependencies: [facekit, gstreamer])

install_headers('meta/gstfacekitmeta.h', subdir: 'gstreamer-1.0/gst/facekit')
import('pkgconfig').generate(
  name: 'gstreamer-facekit-1.0',
  description: 'Reads the faces that gst-facekit attaches to buffers',
  libraries: ['-L${libdir}', '-lgstfacekit-1.0'],
  requires: 'gstreamer-1.0',
  subdirs: 'gstreamer-1.0',
)

subdir('elements')
