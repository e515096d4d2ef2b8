#include "detect/network_detector.h"

#include "detect/outputs.h"
#include "image/resample.h"
#include "image/tone.h"

namespace facekit {
namespace {

constexpr Size kPatch{48, 48};
constexpr float kPatchSpan = 1.7F;  ///< in face heights
constexpr int kRefinerOutputs = 15;
constexpr float kSizeError = 2;  ///< px; a face that measures this much too small still counts

/// Weak proposals are many and each costs a look, while few of them end above a high `min_score`.
float proposal_gate(const Search& search) {
  return search.thorough ? 0.18F : std::min(0.38F, 0.25F + 0.4F * search.min_score);
}

/// Stands in for the proposer where a face is only followed.
constexpr float kUsualProposal = 0.55F;

/// Joins the two networks' scores, by a logistic fit on training scenes that were kept back.
Detection with_proposal(Detection face, float proposal) {
  face.doubt = std::max(0.F, 1.5F * (logit(kUsualProposal) - logit(proposal)));
  if (face.score > 0) {
    face.score =
        sigmoid(logit(std::min(face.score, 0.99999F)) + 1.5F * logit(std::min(proposal, 0.99F)) - 1.2F);
  }
  return face;
}

}  // namespace

DetectorModel::DetectorModel(const Node& root) : proposer(root["proposer"]), refiner(root["refiner"]) {
  for (const int strides : {1, 40}) {
    const int side = strides * Proposer::kStride;
    proposer.require(root["proposer"], {side, side}, {strides, strides}, Proposer::kOutputs);
  }
  refiner.require(root["refiner"], kPatch, {1, 1}, kRefinerOutputs);
}

NetworkDetector::NetworkDetector(std::shared_ptr<const DetectorModel> model)
    : model_(std::move(model)),
      proposer_(model_->proposer),
      refiner_(model_->refiner, kPatch),
      patch_(kPatch) {}

Detection NetworkDetector::refine(const ImageView& image, const Box& box) {
  const float side = kPatchSpan * box.height;
  const Affine view = Affine::onto(kPatch, Box::around(box.centre(), side, side));
  resample(image, view, patch_);
  normalise(patch_);
  const auto outputs = refiner_.run(patch_);
  const Point centre = Box::of(kPatch).centre();
  Landmarks landmarks;
  for (std::size_t i = 0; i < landmarks.size(); ++i) {
    landmarks[i] = centre + Point{outputs[5 + 2 * i], outputs[6 + 2 * i]} * kBoxUnit;
  }
  const Box found = view(decode_box(outputs.subspan(1), centre));
  const bool plausible =
      Box::of(image.size).contains(found.centre()) && found.height > 4 && found.height < 2 * kMaxSide;
  return plausible ? Detection{found, sigmoid(outputs[0]), view(landmarks)} : Detection{box};
}

Detection NetworkDetector::judge(const ImageView& image, const Box& expected) {
  const Detection first = refine(image, expected);
  // A face far from the patch's centre is judged poorly, so it gets a second look.
  return first.score > 0.05F && overlap(first.box, expected) < 0.55F ? refine(image, first.box) : first;
}

Detection NetworkDetector::follow(const ImageView& image, const Box& expected) {
  return with_proposal(judge(image, expected), kUsualProposal);
}

std::vector<Detection> NetworkDetector::scan(const ImageView& image, const Search& search) {
  auto proposals = proposer_.propose(image, search, proposal_gate(search));
  std::erase_if(proposals, [&](const Detection& d) { return d.box.height < 0.8F * search.min_size; });
  std::ranges::stable_sort(proposals, std::greater(), &Detection::score);
  proposals.resize(std::min(proposals.size(), 4 * kMaxFaces));

  std::vector<Box> settled(search.known.begin(), search.known.end());
  std::vector<Detection> found;
  for (const Detection& proposal : proposals) {
    if (std::ranges::any_of(settled, [&](const Box& box) { return overlap(box, proposal.box) > 0.45F; })) {
      continue;
    }
    Detection face = with_proposal(judge(image, proposal.box), proposal.score);
    if (face.score >= search.min_score && face.landmarks && face.box.height >= search.min_size - kSizeError) {
      face.box = face.box.scaled(std::max(1.F, search.min_size / face.box.height));
      found.push_back(face);
      if (face.score > 0.5F) {
        settled.push_back(face.box);
      }
    }
  }
  keep_distinct(found, search.known);
  return found;
}

}  // namespace facekit
