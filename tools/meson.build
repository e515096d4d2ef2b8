cli11 = dependency('CLI11', include_type: 'system')
tool_options = {'install': true, 'install_rpath': '$ORIGIN/..' / get_option('libdir'), 'include_directories': root_include}
common = declare_dependency(
  link_with: static_library('common', 'common/output.cpp', dependencies: facekit, include_directories: root_include),
  dependencies: [facekit, cli11],
)
live_library = static_library(
  'live',
  files('live/encoding.cpp', 'live/log.cpp', 'live/run.cpp', 'live/signals.cpp'),
  dependencies: element_base,
)
live = declare_dependency(link_with: live_library, dependencies: [common, element_base])

command = executable(
  'facekit',
  files('find.cpp', 'main.cpp', 'report.cpp', 'scrub.cpp'),
  dependencies: common,
  link_with: [report_library, index_library],
  kwargs: tool_options,
)
programs = [command]
programs += executable(
  'facekit-pictures',
  files(
    'pictures/detectors.cpp',
    'pictures/enroll.cpp',
    'pictures/evaluate.cpp',
    'pictures/features.cpp',
    'pictures/images.cpp',
    'pictures/import.cpp',
    'pictures/inspect.cpp',
    'pictures/learning.cpp',
    'pictures/likeness.cpp',
    'pictures/main.cpp',
    'pictures/results.cpp',
    'pictures/results_page.cpp',
    'pictures/train.cpp',
  ),
  dependencies: [common, pugixml],
  link_with: [train_library, report_library],
  kwargs: tool_options,
)
programs += executable(
  'facekit-launch',
  files('launch/main.cpp', 'launch/source.cpp', 'launch/summary.cpp'),
  dependencies: [live, dependency('gstreamer-app-1.0', include_type: 'system')],
  link_with: train_library,
  kwargs: tool_options,
)
# Outside Debian it is a header alone.
httplib = dependency('cpp-httplib', include_type: 'system', required: not cpp.has_header('httplib.h'))
site_needs = [live, recording, httplib]
foreach name : ['tomlplusplus', 'prometheus-cpp-core']
  site_needs += dependency(name, include_type: 'system')
endforeach
programs += executable(
  'facekit-site',
  files(
    'site/camera.cpp',
    'site/export.cpp',
    'site/home_assistant.cpp',
    'site/housekeeper.cpp',
    'site/main.cpp',
    'site/monitor.cpp',
    'site/plan.cpp',
    'site/record.cpp',
    'site/serve.cpp',
    'site/settings.cpp',
    'site/site.cpp',
    'site/site_file.cpp',
    'site/status.cpp',
    'site/table.cpp',
    'site/tenancy.cpp',
  ),
  dependencies: site_needs,
  link_with: [index_library, io_library],
  # It only assembles and watches, and its libraries' headers are slow to optimise.
  override_options: 'optimization=1',
  kwargs: tool_options,
)

manpage = find_program('manpage.py')
manpage_options = {'capture': true, 'install': true, 'install_dir': get_option('mandir') / 'man1'}
custom_target(output: 'facekit.1', command: [manpage, command], depends: programs, kwargs: manpage_options)
install_data('completion.bash', rename: 'facekit', install_dir: get_option('datadir') / 'bash-completion/completions')

rtsp_server = dependency('gstreamer-rtsp-server-1.0', required: false, include_type: 'system')
if rtsp_server.found()
  restream = executable('facekit-restream', 'restream/restream.cpp', dependencies: [live, rtsp_server], kwargs: tool_options)
  custom_target(output: 'facekit-restream.1', command: [manpage, restream], kwargs: manpage_options)
endif
tools_build_dir = meson.current_build_dir()
