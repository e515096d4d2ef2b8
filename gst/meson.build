gstreamer = []
foreach name : ['gstreamer-1.0', 'gstreamer-base-1.0', 'gstreamer-video-1.0']
  gstreamer += dependency(name, version: '>= 1.20', include_type: 'system')
endforeach
analytics = dependency('gstreamer-analytics-1.0', required: false, include_type: 'system')
if analytics.found()
  analytics = declare_dependency(dependencies: analytics, compile_args: '-DFACEKIT_HAS_ANALYTICS')
endif
rtsp_server = dependency('gstreamer-rtsp-server-1.0', required: false, include_type: 'system')
gst_include = include_directories('.')

# The meta and the element base share a library, so that each type is registered once in a process.
libgstfacekit = shared_library(
  'gstfacekit-1.0',
  files(
    'base/analyser.cpp',
    'base/analytics.cpp',
    'base/consumer.cpp',
    'base/element.cpp',
    'base/frame.cpp',
    'base/host.cpp',
    'base/needs.cpp',
    'base/pixels.cpp',
    'base/recorder.cpp',
    'base/regions.cpp',
    'base/settings.cpp',
    'base/type.cpp',
    'meta/accessors.cpp',
    'meta/json.cpp',
    'meta/meta.cpp',
  ),
  dependencies: [facekit, gstreamer, analytics],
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

typelib_compiler = find_program('g-ir-compiler', required: get_option('tests'))
if typelib_compiler.found()
  custom_target(
    input: 'meta/GstFacekit-1.0.gir',
    output: 'GstFacekit-1.0.typelib',
    command: [typelib_compiler, '@INPUT@', '--output', '@OUTPUT@'],
    install: true,
    install_dir: get_option('libdir') / 'girepository-1.0',
  )
endif
gst_build_dir = meson.current_build_dir()

if rtsp_server.found()
  restream = executable(
    'facekit-restream',
    'tools/restream.cpp',
    dependencies: [facekit, rtsp_server, cli11],
    install: true,
    install_rpath: '$ORIGIN/..' / get_option('libdir'),
  )
  custom_target(output: 'facekit-restream.1', command: [manpage, restream], kwargs: manpage_options)
endif

subdir('elements')
