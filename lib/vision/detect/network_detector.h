#pragma once

#include "vision/detect/proposer.h"

namespace facekit {

struct DetectorModel {
  static constexpr const char* kKind = "detector";
  explicit DetectorModel(const Node& root);

  /// Scores that training decides. The defaults suit models that were made without them.
  struct Gates {
    float scan = 0.25F;       ///< a proposal is judged from this score on in a full scan,
    float partial = 0.35F;    ///< from this in a partial one, whose misses the next scan makes good,
    float thorough = 0.18F;   ///< and from this for redaction and for large faces, which are few
    float usual = 0.55F;      ///< a face's usual proposal, which stands in where a face is only followed
    float suspicion = 0.03F;  ///< the final score of what redaction hides
  };

  /// Gives the refiner's `face` a score that weighs its proposal's too.
  Detection with_proposal(Detection face, float proposal) const;

  Network proposer;
  Network refiner;
  Proposer::Pyramid pyramid;
  std::vector<float> score;  ///< the weights of the refiner's and the proposer's logits, and a bias
  float second_look;         ///< a face whose box has less IoU than this with its proposal is judged again
  Gates gates;
};

/// A cascade of two networks: one proposes, and one judges each proposal on a patch of its own and
/// gives its box and landmarks. The second alone follows a face from frame to frame.
class NetworkDetector : public Detector {
 public:
  NetworkDetector(std::shared_ptr<const DetectorModel> model, bool shipped);
  std::vector<Detection> scan(const ImageView& image, const Search& search) override;
  Detection follow(const ImageView& image, const Box& expected) override;
  std::optional<float> suspicion() const override;

 private:
  /// What the proposals turn out to be. Those on a face that is known or found are passed over.
  std::vector<Detection> settle(const ImageView& image, std::vector<Detection> proposals,
                                std::span<const Box> known);
  /// A look by the refiner at each box, and a second if the IoU of what it finds is below `off_centre`.
  std::vector<Detection> judge(const ImageView& image, const std::vector<Box>& boxes, float off_centre);
  std::vector<Detection> refine(const ImageView& image, const std::vector<Box>& boxes);

  std::shared_ptr<const DetectorModel> model_;
  bool shipped_;
  Proposer proposer_;
  PatchRunner refiner_;
};

}  // namespace facekit
