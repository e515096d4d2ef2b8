cli11 = dependency('CLI11', include_type: 'system')
tool_options = {'install': true, 'install_rpath': '$ORIGIN/..' / get_option('libdir'), 'include_directories': root_include}
command = executable(
  'facekit',
  files(
    'detectors.cpp',
    'enroll.cpp',
    'evaluate.cpp',
    'features.cpp',
    'images.cpp',
    'import.cpp',
    'inspect.cpp',
    'learning.cpp',
    'main.cpp',
    'output.cpp',
    'report.cpp',
    'results.cpp',
    'scrub.cpp',
    'train.cpp',
  ),
  dependencies: [facekit, cli11],
  link_with: [train_library, report_library],
  kwargs: tool_options,
)

manpage = find_program('manpage.py')
manpage_options = {'capture': true, 'install': true, 'install_dir': get_option('mandir') / 'man1'}
custom_target(output: 'facekit.1', command: [manpage, command], kwargs: manpage_options)
install_data('completion.bash', rename: 'facekit', install_dir: get_option('datadir') / 'bash-completion/completions')

rtsp_server = dependency('gstreamer-rtsp-server-1.0', required: false, include_type: 'system')
if rtsp_server.found()
  restream = executable('facekit-restream', 'restream/restream.cpp', dependencies: [facekit, rtsp_server, cli11], kwargs: tool_options)
  custom_target(output: 'facekit-restream.1', command: [manpage, restream], kwargs: manpage_options)
endif
tools_build_dir = meson.current_build_dir()
