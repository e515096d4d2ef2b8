parsers = declare_dependency(
  link_with: static_library(
    'parsers',
    'parsers.cpp',
    cpp_args: '-DFACEKIT_SOURCE_ROOT="@0@"'.format(meson.project_source_root()),
    dependencies: [facekit, dependency('libdeflate')],
    link_with: [onvif_library, report_library, train_library],
    include_directories: '..',
  ),
  dependencies: facekit,
  include_directories: '..',
)
# Without libFuzzer it is only compiled, so that the linter sees it.
fuzz = static_library('fuzz', 'main.cpp', dependencies: parsers)
if get_option('fuzzers')
  executable('fuzz', link_whole: fuzz, dependencies: parsers, link_args: '-fsanitize=fuzzer')
endif
