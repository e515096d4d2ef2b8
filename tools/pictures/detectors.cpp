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
#include "train/mct_training.h"
#include "train/pictures/picture.h"
#include "train/progress.h"
#include "train/verifier_training.h"

namespace facekit::cli {
namespace {

constexpr Size kFaceWindow{20, 24};
constexpr Size kEyeWindow{18, 14};

std::vector<Scene> read_scenes(const Learning& options) {
  auto scenes = read_scene_list(options.data.labels);
  if (options.data.limit > 0) {
    scenes = pick(scenes, sample_rows(scenes.size(), options.data.limit, options.data.seed));
  }
  for (auto& file : options.backgrounds.empty() ? std::vector<std::filesystem::path>()
                                                : pictures_in(options.backgrounds)) {
    scenes.push_back({std::move(file)});
  }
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
  std::ranges::for_each(options.classifiers, find_learner);
  return {read_scenes(options), options.data.still.detection.detector, options.data.seed};
}

NodeBuilder train_cascade(const Learning& options) {
  auto scenes = read_scenes(options);
  const bool eyes = options.target == "eyes";
  if (eyes) {
    std::ranges::for_each(scenes, [](Scene& scene) { mark_eyes(scene, kEyeWindow); });
  }
  return train_mct(scenes, eyes ? kEyeWindow : kFaceWindow, options.data.seed).builder();
}

}  // namespace

int train_detector(const Learning& options) {
  check_output(options.output);
  NodeBuilder model = options.target == "verifier"
                          ? verifier_data(options).train(find_learner(options.classifiers[0])).model
                          : train_cascade(options);
  replace_file(options.output,
               encode_model(model.set("provenance", provenance(options, "--target " + options.target))));
  return 0;
}

int evaluate_verifiers(const Learning& options) {
  const VerifierData data = verifier_data(options);
  Table table{{"classifier", "windows", "CPU seconds", "support vectors", "right %", "faces kept %"}};
  for (const auto& name : options.classifiers) {
    const auto outcome = data.train(find_learner(name));
    table.push_back({name, std::to_string(data.training_windows()), fixed(outcome.seconds, 1),
                     std::to_string(outcome.support_vectors), fixed(100 * outcome.accuracy, 1),
                     fixed(100 * outcome.faces_found, 1)});
  }
  print(aligned(table));
  return 0;
}

}  // namespace facekit::cli
