test_include = include_directories('.')
test_args = [
  '-DFACEKIT_SOURCE_ROOT="@0@"'.format(meson.project_source_root()),
  '-DFACEKIT_COMMAND="@0@"'.format(command.full_path()),
]
# Test code compiles in a third of the time unoptimised; what it calls is optimised anyway.
quick = ['optimization=0']

# The references are timed against the fast paths, so they are optimised as those are.
references = declare_dependency(link_with: static_library('references', 'support/references.cpp', dependencies: facekit))

everything = declare_dependency(link_with: [libgstfacekit, index_library, train_library, io_library, onvif_library, report_library, overlay_library])
support_needs = [element_base, everything, highway, libsvm, references, pugixml, turbojpeg, analytics]
foreach name : ['gstreamer-check-1.0', 'gstreamer-rtp-1.0']
  support_needs += dependency(name, include_type: 'system')
endforeach
support = declare_dependency(
  link_with: static_library(
    'support',
    files(
      'support/cable.cpp',
      'support/files.cpp',
      'support/footage.cpp',
      'support/harness.cpp',
      'support/listener.cpp',
      'support/pipeline.cpp',
      'support/portraits.cpp',
      'support/process.cpp',
      'support/scene.cpp',
      'support/site.cpp',
    ),
    cpp_args: test_args,
    dependencies: support_needs,
    override_options: quick,
  ),
  compile_args: test_args,
  dependencies: support_needs,
  include_directories: test_include,
)

test_env = environment({
  'GST_PLUGIN_PATH': plugin_build_dirs,
  'GST_REGISTRY': meson.current_build_dir() / 'registry.bin',
  'G_DEBUG': 'fatal-criticals',
})
test_env.prepend('PATH', tools_build_dir)
test_env.prepend('GI_TYPELIB_PATH', gst_build_dir)
test_env.prepend('LD_LIBRARY_PATH', gst_build_dir)
gtest = [dependency('gtest', include_type: 'system'), dependency('gmock', include_type: 'system')]
suites = {
  'lib': files(
    'lib/camera_test.cpp',
    'lib/choices_test.cpp',
    'lib/classify_test.cpp',
    'lib/features_test.cpp',
    'lib/image_test.cpp',
    'lib/layout_test.cpp',
    'lib/learn_test.cpp',
    'lib/math_test.cpp',
    'lib/methods_test.cpp',
    'lib/model_test.cpp',
    'lib/network_test.cpp',
    'lib/parallel_test.cpp',
    'lib/record_test.cpp',
    'lib/retention_test.cpp',
    'lib/seeded_test.cpp',
    'lib/stages_test.cpp',
    'lib/stored_test.cpp',
    'lib/track_test.cpp',
    '../gst/camera/timeline.cpp',
  ),
  'elements': files(
    'elements/analytics_test.cpp',
    'elements/c_reader.c',
    'elements/cameras_test.cpp',
    'elements/facedetect_test.cpp',
    'elements/facedraw_test.cpp',
    'elements/facejsonenc_test.cpp',
    'elements/faceredact_test.cpp',
    'elements/faults_test.cpp',
    'elements/meta_test.cpp',
    'elements/reference_test.cpp',
    'elements/replay_test.cpp',
    'elements/stages_test.cpp',
    'elements/streams_test.cpp',
    'elements/threads_test.cpp',
  ),
  'pipelines': files(
    'pipelines/accuracy_test.cpp',
    'pipelines/analyse_test.cpp',
    'pipelines/command_test.cpp',
    'pipelines/consumers_test.cpp',
    'pipelines/endings_test.cpp',
    'pipelines/enroll_test.cpp',
    'pipelines/find_test.cpp',
    'pipelines/installation_test.cpp',
    'pipelines/launch_test.cpp',
    'pipelines/limits_test.cpp',
    'pipelines/methods_test.cpp',
    'pipelines/report_test.cpp',
    'pipelines/site_file_test.cpp',
    'pipelines/training_test.cpp',
  ),
}
helpers = []
if rtsp_server.found()
  suites += {
    'live': files(
      'pipelines/mqtt_test.cpp',
      'pipelines/onvif_test.cpp',
      'pipelines/recording_test.cpp',
      'pipelines/rtsp_test.cpp',
      'pipelines/soak_test.cpp',
      'support/camera.cpp',
    ),
    'site': files(
      'site/camera_test.cpp',
      'site/kafka_test.cpp',
      'site/recorder_test.cpp',
      'site/restream_test.cpp',
      'site/serve_test.cpp',
      'site/soak_test.cpp',
      'support/camera.cpp',
    ),
  }
  helpers += [restream, executable('bench-serve', 'bench/serve.cpp', 'support/camera.cpp', dependencies: [support, rtsp_server], override_options: quick)]
else
  foreach name : ['live', 'site']
    test(name, find_program('sh'), args: ['-c', 'echo needs gst-rtsp-server; exit 77'])
  endforeach
endif
foreach name, sources : suites
  test(
    name,
    executable('test-' + name, sources, 'support/glib_locks.cpp', 'support/main.cpp', dependencies: [support, gtest, parsers, rtsp_server, dependency('rdkafka', include_type: 'system')], override_options: quick),
    depends: [programs, opencv_module, plugins, helpers],
    env: test_env,
    # Cameras run in real time, so those tests get the cores to themselves.
    is_parallel: name not in ['live', 'site'],
    protocol: 'gtest',
    timeout: 900,
  )
endforeach

google_benchmark = dependency('benchmark', include_type: 'system')
xnnpack = [cpp.find_library('XNNPACK', required: false, disabler: true), cpp.find_library('cpuinfo', required: false, disabler: true)]
bench_needs = {
  'engines': [xnnpack, onednn],
  'libraries': [google_benchmark, opencv, eigen, cpp.find_library('yuv', required: false, disabler: true)],
  'likeness': [],
  'methods': google_benchmark,
  'scenes': [],
  'share': [],
  'settling': opencv,
  'stages': google_benchmark,
}
foreach name, needs : bench_needs
  executable('bench-' + name, 'bench' / name + '.cpp', dependencies: [support, needs])
endforeach
