// `train` and `evaluate` with --target.
#include "base/error.h"
#include "base/files.h"
#include "base/image/resample.h"
#include "base/model/container.h"
#include "base/parallel.h"
#include "base/text.h"
#include "tools/pictures/commands.h"
#include "tools/pictures/learning.h"
#include "tools/pictures/results.h"
#include "train/cascade_training.h"
#include "train/pictures/picture.h"
#include "train/progress.h"
#include "train/verifier_training.h"

namespace facekit::cli {
namespace {

constexpr Size kFaceWindow{20, 24};
constexpr Size kEyeWindow{18, 14};

std::vector<Scene> read_scenes(const Learning& options) {
  const auto some = [&](const std::vector<Scene>& all) {
    return options.data.limit > 0 ? pick(all, sample_rows(all.size(), options.data.limit, options.data.seed))
                                  : all;
  };
  auto scenes = some(read_scene_list(options.data.labels));
  std::vector<Scene> empty;
  for (const auto& folder : options.backgrounds) {
    std::ranges::transform(pictures_in(folder), std::back_inserter(empty),
                           [](const auto& file) { return Scene{file}; });
  }
  std::ranges::move(some(empty), std::back_inserter(scenes));
  Progress progress("Reading pictures", static_cast<double>(scenes.size()));
  parallel_for(scenes.size(), [&](std::size_t i, std::size_t) {
    try {
      const Picture picture(scenes[i].file);
      Image image(picture.view().size);
      resample(picture.view(), {}, image);
      scenes[i].grey = std::move(image.planes[0]);
    } catch (const Error& error) {
      complain("left out " + in_quotes(scenes[i].file.string()) + ": " + error.what());
    }
    progress.advance();
  });
  const auto left_out = std::erase_if(scenes, [](const Scene& scene) { return scene.grey.count() == 0; });
  complain(std::to_string(scenes.size()) + " scenes; " + std::to_string(left_out) + " pictures left out");
  return scenes;
}

VerifierData verifier_data(const Learning& options) {
  options.tuning();  // a bad classifier or setting fails now, not after the pictures
  return {read_scenes(options), options.data.still.detection.detector, options.data.seed};
}

NodeBuilder train_cascade(const Learning& options) {
  if (!options.settings.empty()) {
    throw Error("a cascade has nothing to --set");
  }
  auto scenes = read_scenes(options);
  const bool eyes = options.target == "eyes";
  if (eyes) {
    std::ranges::for_each(scenes, [](Scene& scene) { mark_eyes(scene, kEyeWindow); });
  } else if (options.data.still.detection.detector.method == Method::kHaarSvm) {
    return train_haar_svm(scenes, kFaceWindow, options.data.seed).builder();
  }
  return train_mct(scenes, eyes ? kEyeWindow : kFaceWindow, options.data.seed).builder();
}

}  // namespace

int train_detector(const Learning& options) {
  check_output(options.output);
  NodeBuilder model =
      options.target == "verifier"
          ? verifier_data(options).train(find_learner(options.classifiers[0]), options.tuning()).model
          : train_cascade(options);
  const std::string method =
      options.data.still.detection.detector.method == Method::kHaarSvm ? " --method haar-svm" : "";
  replace_file(
      options.output,
      encode_model(model.set("provenance", provenance(options, "--target " + options.target + method))));
  return 0;
}

int evaluate_verifiers(const Learning& options) {
  const VerifierData data = verifier_data(options);
  Table table{{"classifier", "windows", "CPU seconds", "support vectors", "right %", "faces kept %"}};
  for (const auto& name : options.classifiers) {
    const auto outcome = data.train(find_learner(name), options.tuning());
    table.push_back({name, std::to_string(data.training_windows()), fixed(outcome.seconds, 1),
                     std::to_string(outcome.support_vectors), fixed(100 * outcome.accuracy, 1),
                     fixed(100 * outcome.faces_found, 1)});
  }
  print(aligned(table));
  return 0;
}

}  // namespace facekit::cli
