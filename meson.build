project(
  'gst-facekit', 'cpp', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0',
  default_options: [
    'cpp_std=c++20',
    'c_std=c11',
    'buildtype=release',
    'warning_level=2',
    # Most of a file's compile time goes on headers, so files are compiled in groups.
    'unity=on',
    'unity_size=12',
  ],
)

cpp = meson.get_compiler('cpp')
add_project_arguments(
  '-DFACEKIT_VERSION="@0@"'.format(meson.project_version()),
  # Aggregates are initialised in part on purpose; the rest take their defaults.
  '-Wno-missing-field-initializers',
  '-fno-math-errno',
  language: 'cpp',
)
if cpp.get_id() == 'gcc' and cpp.version().version_compare('< 13')
  # Both misfire inside std::string when optimising.
  add_project_arguments('-Wno-maybe-uninitialized', '-Wno-restrict', language: 'cpp')
endif
if host_machine.cpu_family() == 'aarch64'
  add_project_arguments(
    # Fused products would round otherwise than on x86-64.
    '-ffp-contract=off',
    # The kernels are for vectors of a known length: NEON, not SVE.
    '-DHWY_DISABLED_TARGETS=(HWY_NEON-1)',
    language: 'cpp',
  )
endif
root_include = include_directories('.')
model_dir = get_option('datadir') / 'facekit' / 'models'

install_data('docs/record.schema.json', install_dir: get_option('datadir') / 'facekit')

subdir('models')
subdir('lib')
subdir('gst')
subdir('tools')
subdir('pipelines')
if get_option('tests') or get_option('fuzzers')
  subdir('tests/fuzz')
endif
if get_option('tests')
  subdir('tests')
endif

devenv = environment()
devenv.prepend('GST_PLUGIN_PATH', plugin_build_dirs)
devenv.prepend('GI_TYPELIB_PATH', gst_build_dir)
meson.add_devenv(devenv)
