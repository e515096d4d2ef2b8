lib_include = include_directories('.')
json = dependency('nlohmann_json', include_type: 'system')
glib = dependency('glib-2.0', include_type: 'system')
pugixml = dependency('pugixml', include_type: 'system')
turbojpeg = dependency('libturbojpeg', include_type: 'system')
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
# As it is where the library runs, also in a cross build.
opencv_prefix = opencv.get_variable('prefix').replace(meson.get_external_property('sys_root', ''), '')
opencv_data = opencv_prefix / 'share/opencv@0@'.format(opencv.version().split('.')[0])

# The library finds the models relative to itself, so an installation can be moved.
up_to_prefix = ''
foreach part : get_option('libdir').split('/')
  up_to_prefix += '../'
endforeach

# A kernel's file includes itself once for every instruction set, so it is compiled alone.
with_kernels = ['unity=off', 'optimization=3']
local_calls = '-fno-semantic-interposition'

base_library = static_library(
  'base',
  files(
    'base/address.cpp',
    'base/error.cpp',
    'base/files.cpp',
    'base/geometry.cpp',
    'base/log.cpp',
    'base/parallel.cpp',
    'base/quantity.cpp',
    'base/text.cpp',
    'base/unwinder.cpp',
    'base/image/image.cpp',
    'base/image/orientation.cpp',
    'base/image/resample.cpp',
    'base/image/resize.cpp',
    'base/image/tone.cpp',
    'base/image/warp.cpp',
    'base/math/matrix.cpp',
    'base/math/points.cpp',
    'base/model/builder.cpp',
    'base/model/container.cpp',
    'base/model/node.cpp',
    'base/model/store.cpp',
  ),
  cpp_args: [local_calls, '-DFACEKIT_INSTALLED_MODELS="@0@"'.format(up_to_prefix / model_dir)],
  dependencies: [glib, json, highway, eigen, dependency('libdeflate'), dependency('threads'), dependency('dl')],
  override_options: with_kernels,
)
infer_library = static_library(
  'infer',
  files(
    'infer/blocks.cpp',
    'infer/highway.cpp',
    'infer/mirrored_pair.cpp',
    'infer/network.cpp',
    'infer/network_runner.cpp',
    'infer/onednn.cpp',
    'infer/opencv_module.cpp',
    'infer/packing.cpp',
    'infer/patch_runner.cpp',
    'infer/products.cpp',
  ),
  cpp_args: local_calls,
  dependencies: [json, highway, onednn, openmp],
)
convolve_library = static_library('convolve', 'infer/kernels/convolve.cpp', dependencies: highway, override_options: with_kernels)
kernels_library = static_library(
  'kernels',
  files('vision/kernels/census.cpp', 'vision/kernels/patterns.cpp', 'vision/kernels/rectangles.cpp'),
  dependencies: highway,
  override_options: with_kernels,
)
vision_library = static_library(
  'vision',
  files(
    'vision/align/aligner.cpp',
    'vision/align/chip.cpp',
    'vision/align/eyes.cpp',
    'vision/align/landmarker.cpp',
    'vision/align/pose.cpp',
    'vision/align/quality.cpp',
    'vision/cascade/cascade.cpp',
    'vision/cascade/mct.cpp',
    'vision/classify/adaboost_svm.cpp',
    'vision/classify/attribute_model.cpp',
    'vision/classify/attributer.cpp',
    'vision/classify/boosted_cascade.cpp',
    'vision/classify/classifier.cpp',
    'vision/classify/decision_tree.cpp',
    'vision/classify/evidence.cpp',
    'vision/classify/exemplars.cpp',
    'vision/classify/gallery.cpp',
    'vision/classify/knn.cpp',
    'vision/classify/labelling.cpp',
    'vision/classify/lda_ensemble.cpp',
    'vision/classify/linear.cpp',
    'vision/classify/outputs.cpp',
    'vision/classify/parzen.cpp',
    'vision/classify/rbf_tree.cpp',
    'vision/classify/scorer.cpp',
    'vision/classify/svm.cpp',
    'vision/classify/svm_cascade.cpp',
    'vision/classify/svm_mixture.cpp',
    'vision/classify/two_stage.cpp',
    'vision/detect/detector.cpp',
    'vision/detect/haar_svm.cpp',
    'vision/detect/methods.cpp',
    'vision/detect/network_detector.cpp',
    'vision/detect/picture_detector.cpp',
    'vision/detect/proposer.cpp',
    'vision/detect/verifier.cpp',
    'vision/draw/canvas.cpp',
    'vision/draw/redactor.cpp',
    'vision/features/dct.cpp',
    'vision/features/describer.cpp',
    'vision/features/descriptor.cpp',
    'vision/features/eltp.cpp',
    'vision/features/embedding.cpp',
    'vision/features/equalised.cpp',
    'vision/features/gabor.cpp',
    'vision/features/haar_rect.cpp',
    'vision/features/haar_wavelet.cpp',
    'vision/features/lbp.cpp',
    'vision/features/ldp.cpp',
    'vision/features/lgbp.cpp',
    'vision/features/likeness.cpp',
    'vision/features/ltp.cpp',
    'vision/features/onnx.cpp',
    'vision/features/pixels.cpp',
    'vision/features/projection.cpp',
    'vision/track/appearance.cpp',
    'vision/track/assignment.cpp',
    'vision/track/association.cpp',
    'vision/track/change.cpp',
    'vision/track/course.cpp',
    'vision/track/detect_stage.cpp',
    'vision/track/direction.cpp',
    'vision/track/lines.cpp',
    'vision/track/lookout.cpp',
    'vision/track/motion.cpp',
    'vision/track/outlines.cpp',
    'vision/track/patch_match.cpp',
    'vision/track/picture_watch.cpp',
    'vision/track/scene_monitor.cpp',
    'vision/track/sharing.cpp',
    'vision/track/suspects.cpp',
    'vision/track/tracker.cpp',
    'vision/track/zones.cpp',
  ),
  cpp_args: [local_calls, '-DFACEKIT_CASCADES="@0@"'.format(opencv_data / 'haarcascades')],
  dependencies: [json, highway],
)
records_library = static_library(
  'records',
  files(
    'records/archive.cpp',
    'records/fragment.cpp',
    'records/json.cpp',
    'records/json_reader.cpp',
    'records/json_writer.cpp',
    'records/lines.cpp',
    'records/record.cpp',
    'records/visits.cpp',
  ),
  cpp_args: local_calls,
  dependencies: [glib, json],
)

# See base/unwinder.cpp.
one_unwinder = '-Wl,--wrap=_Unwind_Resume'

# What every camera needs.
libfacekit = shared_library(
  'facekit',
  link_whole: [base_library, infer_library, convolve_library, kernels_library, vision_library, records_library],
  # So that a host's unoptimised copies of inline functions do not stand in for ours.
  link_args: [one_unwinder, '-Wl,-Bsymbolic-functions'],
  soversion: meson.project_version(),
  install: true,
)
facekit = declare_dependency(link_with: libfacekit, link_args: one_unwinder, include_directories: lib_include, dependencies: [glib, json])

# The rest stays out of it, so that a start does not load libraries that it has no use for.
opencv_module = shared_module(
  'facekit-opencv',
  files('infer/opencv/haar.cpp', 'infer/opencv/module.cpp', 'infer/opencv/onnx.cpp'),
  dependencies: [facekit, opencv],
  install: true,
  install_rpath: '$ORIGIN',
)
overlay_library = static_library(
  'overlay',
  files(
    'vision/draw/overlay/annotator.cpp',
    'vision/draw/overlay/caption.cpp',
    'vision/draw/overlay/lettering.cpp',
  ),
  dependencies: [facekit, dependency('pangocairo', include_type: 'system')],
)
onvif_library = static_library(
  'onvif',
  files('records/onvif/document.cpp'),
  dependencies: [facekit, pugixml],
)
report_library = static_library(
  'report',
  files(
    'records/report/coverage.cpp',
    'records/report/csv.cpp',
    'records/report/html.cpp',
    'records/report/page.cpp',
    'records/report/tally.cpp',
    'records/report/timeline.cpp',
  ),
  dependencies: [facekit, pugixml],
)
io_library = static_library(
  'io',
  files(
    'io/kafka.cpp',
    'io/line_file.cpp',
    'io/mqtt.cpp',
    'io/mqtt_client.cpp',
    'io/outbox.cpp',
    'io/sidecars.cpp',
    'io/snapshots.cpp',
  ),
  dependencies: [facekit, dependency('libmosquitto', include_type: 'system'), dependency('rdkafka', include_type: 'system'), turbojpeg],
)
ffmpeg = []
foreach name, version : {'libavformat': '59.27', 'libavcodec': '59.37', 'libavutil': '57.28'}
  ffmpeg += dependency(name, version: '>= ' + version, include_type: 'system')
endforeach
recording_library = static_library(
  'recording',
  files(
    'io/recording/clip.cpp',
    'io/recording/libav.cpp',
    'io/recording/muxer.cpp',
    'io/recording/recording.cpp',
    'io/recording/sound.cpp',
    'io/recording/take.cpp',
    'io/recording/text_track.cpp',
  ),
  dependencies: [facekit, ffmpeg],
  link_with: io_library,
)
recording = declare_dependency(link_with: recording_library, dependencies: ffmpeg)
index_library = static_library(
  'index',
  files(
    'records/index/database.cpp',
    'records/index/intake.cpp',
    'records/index/retention.cpp',
    'records/index/visit_index.cpp',
  ),
  dependencies: [facekit, dependency('sqlite3', include_type: 'system')],
)
train_library = static_library(
  'train',
  files(
    'train/algebra.cpp',
    'train/calibration.cpp',
    'train/cascade_training.cpp',
    'train/choices.cpp',
    'train/conditions.cpp',
    'train/csv.cpp',
    'train/experiment.cpp',
    'train/folds.cpp',
    'train/gallery.cpp',
    'train/gram.cpp',
    'train/kmeans.cpp',
    'train/label_table.cpp',
    'train/lda.cpp',
    'train/learners.cpp',
    'train/libsvm.cpp',
    'train/likeness_training.cpp',
    'train/metrics.cpp',
    'train/pca.cpp',
    'train/problem.cpp',
    'train/progress.cpp',
    'train/reduction.cpp',
    'train/scenes.cpp',
    'train/stumps.cpp',
    'train/targets.cpp',
    'train/tuning.cpp',
    'train/verifier_training.cpp',
    'train/windows.cpp',
    'train/learners/adaboost_svm.cpp',
    'train/learners/boosted_cascade.cpp',
    'train/learners/decision_tree.cpp',
    'train/learners/exemplars.cpp',
    'train/learners/knn.cpp',
    'train/learners/lda_ensemble.cpp',
    'train/learners/parzen.cpp',
    'train/learners/rbf_tree.cpp',
    'train/learners/svm.cpp',
    'train/learners/svm_cascade.cpp',
    'train/learners/svm_mixture.cpp',
    'train/learners/two_stage.cpp',
    'train/pictures/analyser.cpp',
    'train/pictures/batch.cpp',
    'train/pictures/dataset.cpp',
    'train/pictures/exif.cpp',
    'train/pictures/picture.cpp',
  ),
  dependencies: [facekit, eigen, libsvm, opencv, turbojpeg, dependency('libexif'), dependency('libwebpdemux')],
)
