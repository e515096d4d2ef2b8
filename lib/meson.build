lib_include = include_directories('.')
json = dependency('nlohmann_json', include_type: 'system')
highway = dependency('libhwy', version: '>= 1.0', include_type: 'system')
onednn = cpp.find_library('dnnl', has_headers: 'oneapi/dnnl/dnnl.hpp')
openmp = dependency('openmp', required: false)
if not openmp.found()
  # Meson 1.0 does not know the OpenMP of newer compilers.
  openmp = cpp.find_library('gomp')
endif
eigen = dependency('eigen3', include_type: 'system')
libsvm = cpp.find_library('svm')
opencv = dependency('opencv4', 'opencv5', include_type: 'system')
opencv_data = opencv.get_variable('prefix') / 'share/opencv@0@'.format(opencv.version().split('.')[0])

# The library finds the models relative to itself, so an installation can be moved.
up_to_prefix = ''
foreach part : get_option('libdir').split('/')
  up_to_prefix += '../'
endforeach

# Each of these includes itself once for every instruction set, so each is compiled alone.
kernels = static_library(
  'kernels',
  files(
    'detect/census.cpp',
    'features/patterns.cpp',
    'image/resize.cpp',
    'image/tone.cpp',
    'image/warp.cpp',
    'math/points.cpp',
  ),
  dependencies: highway,
  override_options: ['unity=off', 'optimization=3'],
)

libfacekit = shared_library(
  'facekit',
  files(
    'align/aligner.cpp',
    'align/chip.cpp',
    'align/landmarker.cpp',
    'align/pose.cpp',
    'align/quality.cpp',
    'classify/adaboost_svm.cpp',
    'classify/attribute_model.cpp',
    'classify/attributer.cpp',
    'classify/boosted_cascade.cpp',
    'classify/classifier.cpp',
    'classify/decision_tree.cpp',
    'classify/evidence.cpp',
    'classify/exemplars.cpp',
    'classify/gallery.cpp',
    'classify/knn.cpp',
    'classify/labelling.cpp',
    'classify/lda_ensemble.cpp',
    'classify/learners.cpp',
    'classify/libsvm.cpp',
    'classify/linear.cpp',
    'classify/machine.cpp',
    'classify/outputs.cpp',
    'classify/parzen.cpp',
    'classify/problem.cpp',
    'classify/projection.cpp',
    'classify/rbf_tree.cpp',
    'classify/svm.cpp',
    'classify/svm_cascade.cpp',
    'classify/svm_mixture.cpp',
    'classify/two_stage.cpp',
    'core/files.cpp',
    'core/geometry.cpp',
    'core/parallel.cpp',
    'core/quantity.cpp',
    'core/text.cpp',
    'detect/detector.cpp',
    'detect/mct.cpp',
    'detect/methods.cpp',
    'detect/network_detector.cpp',
    'detect/picture_detector.cpp',
    'detect/proposer.cpp',
    'detect/verifier.cpp',
    'draw/canvas.cpp',
    'draw/caption.cpp',
    'draw/redactor.cpp',
    'features/dct.cpp',
    'features/describer.cpp',
    'features/descriptor.cpp',
    'features/eltp.cpp',
    'features/embedding.cpp',
    'features/equalised.cpp',
    'features/gabor.cpp',
    'features/haar_rect.cpp',
    'features/haar_wavelet.cpp',
    'features/lbp.cpp',
    'features/ldp.cpp',
    'features/lgbp.cpp',
    'features/ltp.cpp',
    'features/onnx.cpp',
    'features/pixels.cpp',
    'image/image.cpp',
    'image/resample.cpp',
    'learn/calibration.cpp',
    'learn/csv.cpp',
    'learn/folds.cpp',
    'learn/gram.cpp',
    'learn/kmeans.cpp',
    'learn/label_table.cpp',
    'learn/lda.cpp',
    'learn/mct_training.cpp',
    'learn/metrics.cpp',
    'learn/pca.cpp',
    'learn/progress.cpp',
    'learn/reduction.cpp',
    'learn/scenes.cpp',
    'learn/study.cpp',
    'learn/stumps.cpp',
    'learn/targets.cpp',
    'learn/verifier_training.cpp',
    'math/algebra.cpp',
    'math/matrix.cpp',
    'model/container.cpp',
    'model/draft.cpp',
    'model/node.cpp',
    'model/store.cpp',
    'net/blocks.cpp',
    'net/network.cpp',
    'net/onednn.cpp',
    'net/runner.cpp',
    'opencv/loader.cpp',
    'record/archive.cpp',
    'record/json.cpp',
    'record/json_reader.cpp',
    'record/json_writer.cpp',
    'record/lines.cpp',
    'record/record.cpp',
    'record/sidecars.cpp',
    'record/visits.cpp',
    'report/tally.cpp',
    'still/analyser.cpp',
    'track/change.cpp',
    'track/finder.cpp',
    'track/motion.cpp',
    'track/tracker.cpp',
    'track/zones.cpp',
  ),
  cpp_args: [
    '-DFACEKIT_INSTALLED_MODELS="@0@"'.format(up_to_prefix / model_dir),
    '-DFACEKIT_CASCADES="@0@"'.format(opencv_data / 'haarcascades'),
    '-fno-semantic-interposition',
  ],
  dependencies: [json, highway, onednn, eigen, libsvm, openmp, dependency('libdeflate'), dependency('threads'), dependency('dl')],
  include_directories: lib_include,
  link_whole: kernels,
  soversion: meson.project_version(),
  install: true,
)
facekit = declare_dependency(link_with: libfacekit, include_directories: lib_include, dependencies: json)

# These stay out of libfacekit, so that a start does not load libraries that it has no use for.
opencv_module = shared_module(
  'facekit-opencv',
  files('opencv/haar.cpp', 'opencv/module.cpp', 'opencv/onnx.cpp'),
  dependencies: [facekit, opencv],
  install: true,
  install_rpath: '$ORIGIN',
)
pango = dependency('pangocairo', include_type: 'system')
annotation = declare_dependency(
  link_with: static_library('annotation', 'draw/annotator.cpp', 'draw/lettering.cpp', dependencies: [facekit, pango]),
)
offline = declare_dependency(
  link_with: static_library('offline', 'still/batch.cpp', 'still/dataset.cpp', 'still/picture.cpp', dependencies: [facekit, opencv]),
  dependencies: facekit,
)

recording_needs = [facekit]
foreach name : ['glib-2.0', 'libmosquitto', 'libturbojpeg', 'pugixml']
  recording_needs += dependency(name, include_type: 'system')
endforeach
recording = declare_dependency(
  link_with: static_library(
    'recording',
    files('record/mqtt.cpp', 'record/onvif.cpp', 'record/snapshots.cpp', 'report/page.cpp'),
    dependencies: recording_needs,
  ),
)

cli11 = dependency('CLI11', include_type: 'system')
command = executable(
  'facekit',
  files(
    'cli/detectors.cpp',
    'cli/enroll.cpp',
    'cli/evaluate.cpp',
    'cli/features.cpp',
    'cli/images.cpp',
    'cli/import.cpp',
    'cli/inspect.cpp',
    'cli/learning.cpp',
    'cli/main.cpp',
    'cli/output.cpp',
    'cli/report.cpp',
    'cli/results.cpp',
    'cli/train.cpp',
  ),
  dependencies: [offline, recording, cli11],
  install: true,
  install_rpath: '$ORIGIN/..' / get_option('libdir'),
)

manpage = find_program('cli/manpage.py')
manpage_options = {'capture': true, 'install': true, 'install_dir': get_option('mandir') / 'man1'}
custom_target(output: 'facekit.1', command: [manpage, command], kwargs: manpage_options)
install_data('cli/completion.bash', rename: 'facekit', install_dir: get_option('datadir') / 'bash-completion/completions')
