gstreamer = []
foreach name : ['gstreamer-1.0', 'gstreamer-base-1.0', 'gstreamer-video-1.0']
  gstreamer += dependency(name, version: '>= 1.20', include_type: 'system')
endforeach
analytics = dependency('gstreamer-analytics-1.0', required: false, include_type: 'system')
if analytics.found()
  analytics = declare_dependency(dependencies: analytics, compile_args: '-DFACEKIT_HAS_ANALYTICS')
endif

# The plugins share it, so that each type is registered once in a process.
libfacekit_gst = shared_library(
  'facekit-gst',
  files(
    'base/analyser.cpp',
    'base/analytics.cpp',
    'base/consumer.cpp',
    'base/element.cpp',
    'base/ending.cpp',
    'base/findings.cpp',
    'base/frame.cpp',
    'base/host.cpp',
    'base/needs.cpp',
    'base/pipelines.cpp',
    'base/pixels.cpp',
    'base/plain.cpp',
    'base/properties.cpp',
    'base/recorder.cpp',
    'base/regions.cpp',
    'base/type.cpp',
  ),
  implicit_include_directories: false,
  dependencies: [facekit, gstreamer, analytics],
  include_directories: root_include,
  soversion: meson.project_version(),
  install: true,
  install_rpath: '$ORIGIN',
)
element_base = declare_dependency(link_with: libfacekit_gst, include_directories: root_include, dependencies: [facekit, gstreamer])

# The public C library.
libgstfacekit = shared_library(
  'gstfacekit-1.0',
  files('meta/accessors.cpp', 'meta/json.cpp'),
  implicit_include_directories: false,
  dependencies: element_base,
  link_args: '-Wl,--version-script=' + meson.current_source_dir() / 'meta/exports.map',
  link_depends: 'meta/exports.map',
  soversion: 0,
  install: true,
  install_rpath: '$ORIGIN',
)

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

plugin_options = {
  'cpp_args': '-DPACKAGE="@0@"'.format(meson.project_name()),
  'install': true,
  'install_dir': get_option('libdir') / 'gstreamer-1.0',
  'install_rpath': '$ORIGIN/..',
}
plugins = []
plugin_build_dirs = []
foreach folder : ['analysis', 'camera', 'draw', 'record']
  subdir(folder)
  plugin_build_dirs += gst_build_dir / folder
endforeach
