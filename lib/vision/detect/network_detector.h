#pragma once

#include "vision/detect/proposer.h"

namespace facekit {

struct DetectorModel {
  static constexpr const char* kKind = "detector";
  explicit DetectorModel(const Node& root);

  /// Gives the refiner's `face` a score that weighs its proposal's too.
  Detection with_proposal(Detection face, float proposal) const;

  Network proposer;
  Network refiner;
  Proposer::Pyramid pyramid;
  std::vector<float>
      score;  ///< a logistic fit: the weights of the refiner's and the proposer's logits, and a bias
};

/// A cascade of two networks: one proposes, and one judges each proposal on a patch of its own and
/// gives its box and landmarks. The second alone follows a face from frame to frame.
class NetworkDetector : public Detector {
 public:
  explicit NetworkDetector(std::shared_ptr<const DetectorModel> model);
  std::vector<Detection> scan(const ImageView& image, const Search& search) override;
  Detection follow(const ImageView& image, const Box& expected) override;

 private:
  static constexpr int kBatch = 4;  ///< patches this small cost less when they share each layer's set-up

  /// Adds what the proposals turn out to be to `found`, and the sure faces to `settled`.
  void settle(const ImageView& image, std::vector<Detection> proposals, std::vector<Box>& settled,
              std::vector<Detection>& found);
  /// One or two looks by the refiner at each box.
  std::vector<Detection> judge(const ImageView& image, const std::vector<Box>& boxes);
  std::vector<Detection> refine(const ImageView& image, const std::vector<Box>& boxes);

  std::shared_ptr<const DetectorModel> model_;
  Proposer proposer_;
  std::unique_ptr<Runner> refiner_;
  std::unique_ptr<Runner> batch_refiner_;
  std::vector<Image> patches_;
};

}  // namespace facekit
