#include "train/verifier_training.h"

#include <numeric>

#include "base/error.h"
#include "base/math/probability.h"
#include "base/parallel.h"
#include "train/algebra.h"
#include "train/choices.h"
#include "train/progress.h"
#include "vision/track/detect_stage.h"

namespace facekit {
namespace {

constexpr float kKeptVariance = 0.85F;
constexpr float kLostFaces = 0.025F;

struct Sample {
  std::vector<float> window;
  int label = 0;  ///< 1 for a face
  bool reported = false;
};

/// The non-faces are bootstrapped: they are the detector's own mistakes, at its weakest.
std::vector<Sample> samples_in(const Scene& scene, Detector& detector) {
  std::vector<Sample> samples;
  for (const Detection& found : detector.scan(scene.view(), {.min_score = 0.01F})) {
    const bool face = std::ranges::any_of(scene.marks, [&](const Scene::Mark& mark) {
      return !mark.ignored && iou(mark.box, found.box) >= 0.5F;
    });
    for (int variant = 0; variant < 4; ++variant) {  // plain and mirrored, at two sizes
      if (face || scene.is_background(found.box)) {
        const Box box = found.box.scaled(variant < 2 ? 1.04F : 0.96F);
        samples.push_back({verifier_window(scene.view(), box, variant % 2 == 1), face ? 1 : 0,
                           face && found.score >= kDefaultThreshold});
      }
    }
  }
  return samples;
}

Eigenspace eigenspace_of(const std::vector<Sample>& samples) {
  Matrix faces(0, kVerifierPixels);
  for (const Sample& sample : samples) {
    if (sample.label == 1) {
      faces.values.insert(faces.values.end(), sample.window.begin(), sample.window.end());
      ++faces.rows;
    }
  }
  const auto mean = faces.mean();
  faces.subtract_from_rows(mean);
  Spectrum axes = spectrum(multiply(faces, faces, Transpose::kFirst));
  std::inclusive_scan(axes.values.begin(), axes.values.end(), axes.values.begin());
  const auto enough =
      std::ranges::lower_bound(axes.values, axes.values.empty() ? 0 : kKeptVariance * axes.values.back());
  return {mean, axes.vectors
                    .pick_columns(first_rows(
                        std::min<std::size_t>(enough - axes.values.begin() + 1, axes.values.size())))
                    .transposed()};
}

Problem problem_of(const std::vector<Sample>& samples, const Eigenspace& space, std::uint32_t seed) {
  Problem problem{.views = {Matrix(samples.size(), space.faces.rows + 1)}, .classes = 2, .seed = seed};
  for (const Sample& sample : samples) {
    std::ranges::copy(space.describe(sample.window), problem.views[0][problem.size()].begin());
    problem.labels.push_back(sample.label);
  }
  if (std::ranges::count(problem.labels, 0) == 0 || std::ranges::count(problem.labels, 1) == 0) {
    throw Error("the detector must find both faces and non-faces in these scenes; add more of them");
  }
  return problem;
}

std::size_t support_vectors_in(const Node& node) {
  auto machines = machines_in(node);
  if (node.has("judge")) {
    machines.push_back(node["judge"]);
  }
  return std::transform_reduce(
      machines.begin(), machines.end(), std::size_t{0}, std::plus(),
      [](const Node& machine) { return machine.has("coefficients") ? machine["coefficients"].count() : 0; });
}

}  // namespace

VerifierData::VerifierData(const std::vector<Scene>& scenes, const DetectorChoice& detector,
                           std::uint32_t seed) {
  std::vector<std::unique_ptr<Detector>> detectors(worker_count());
  std::ranges::generate(detectors, [&] { return make_detector(detector); });
  std::vector<std::vector<Sample>> found(scenes.size());
  Progress progress("Detecting", static_cast<double>(scenes.size()));
  parallel_for(scenes.size(), [&](std::size_t i, std::size_t worker) {
    found[i] = samples_in(scenes[i], *detectors[worker]);
    progress.advance();
  });
  std::array<std::vector<Sample>, 2> parts;
  for (std::size_t i = 0; i < found.size(); ++i) {
    std::ranges::move(found[i], std::back_inserter(parts[i % 5 == 4 ? 1 : 0]));
  }
  space_ = eigenspace_of(parts[0]);
  train_ = problem_of(parts[0], space_, seed);
  test_ = problem_of(parts[1], space_, seed);
  std::ranges::transform(parts[1], std::back_inserter(reported_), &Sample::reported);
}

VerifierData::Outcome VerifierData::train(const Learner& learner, const Tuning& tuning) const {
  if (learner.target != Target::kClasses) {
    throw Error(std::string(learner.name) + " cannot tell faces from non-faces");
  }
  Problem problem = train_;
  problem.tuning = tuning.resolved(verifier_names());
  const std::clock_t start = std::clock();
  const Node learnt = learner.train(problem).node();
  const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  const Matrix scores = score_all(learner.read(learnt, train_.shape()), test_);
  std::vector<float> margins{0};
  float faces_found = 0;
  for (std::size_t i = 0; i < test_.size(); ++i) {
    faces_found += static_cast<float>(test_.labels[i] * best_of(scores[i]));
    if (reported_[i]) {
      margins.push_back(scores[i][1] - scores[i][0]);
    }
  }
  std::ranges::sort(margins);
  const NodeBuilder model = NodeBuilder::object(
      {{"kind", VerifierModel::kKind},
       {"mean", space_.mean},
       {"eigenfaces", space_.faces.values},
       {"type", std::string(learner.name)},
       {"learnt", learnt},
       {"offset", -margins[static_cast<std::size_t>(kLostFaces * static_cast<float>(margins.size()))]}});
  return {model, seconds, support_vectors_in(learnt), accuracy(scores, test_),
          faces_found / static_cast<float>(std::ranges::count(test_.labels, 1))};
}

}  // namespace facekit
