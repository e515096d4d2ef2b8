#include "vision/detect/network_detector.h"

#include "base/image/resample.h"
#include "base/image/tone.h"
#include "vision/detect/outputs.h"

namespace facekit {
namespace {

constexpr Size kPatch{48, 48};
constexpr float kPatchSpan = 1.7F;  ///< in face heights
constexpr int kRefinerOutputs = 15;
constexpr float kSizeError = 2;  ///< px; a face that measures this much too small still counts

/// Weak proposals are many and each costs a look, while few of them end above a high `min_score`.
/// What a partial scan misses, the next one or a sweep finds.
float proposal_gate(const Search& search) {
  const float highest = search.where != nullptr ? 0.35F : 0.3F;
  return search.thorough ? 0.18F : std::min(highest, 0.25F + 0.4F * search.min_score);
}

constexpr float kCompanyGate = 0.24F;

/// Stands in for the proposer where a face is only followed.
constexpr float kUsualProposal = 0.55F;

Affine patch_view(const Box& box) {
  const float side = kPatchSpan * box.height;
  return Affine::onto(kPatch, Box::around(box.centre(), side, side));
}

Detection decode_patch(std::span<const float> outputs, const Box& box, Size frame) {
  const Affine view = patch_view(box);
  const Point centre = Box::of(kPatch).centre();
  Landmarks landmarks;
  for (std::size_t i = 0; i < landmarks.size(); ++i) {
    landmarks[i] = centre + Point{outputs[5 + 2 * i], outputs[6 + 2 * i]} * kBoxUnit;
  }
  const Box found = view(decode_box(outputs.subspan(1), centre));
  const bool plausible =
      Box::of(frame).contains(found.centre()) && found.height > 4 && found.height < 2 * kMaxSide;
  return plausible ? Detection{found, sigmoid(outputs[0]), view(landmarks)} : Detection{box};
}

}  // namespace

DetectorModel::DetectorModel(const Node& root)
    : proposer(root["proposer"]),
      refiner(root["refiner"]),
      pyramid{root["enlargement"].number(1, 2), root["level_step"].number(1.4F, 3)},
      score(root["score"].floats(3)) {
  for (const int strides : {1, 40}) {
    const int side = strides * Proposer::kStride;
    proposer.require(root["proposer"], {side, side}, {strides, strides}, Proposer::kOutputs);
  }
  refiner.require(root["refiner"], kPatch, {1, 1}, kRefinerOutputs);
}

Detection DetectorModel::with_proposal(Detection face, float proposal) const {
  face.logit_penalty = std::max(0.F, score[1] * (logit(kUsualProposal) - logit(proposal)));
  if (face.score > 0) {
    face.score = sigmoid(score[0] * logit(std::min(face.score, 0.99999F)) +
                         score[1] * logit(std::min(proposal, 0.99F)) + score[2]);
  }
  return face;
}

NetworkDetector::NetworkDetector(std::shared_ptr<const DetectorModel> model)
    : model_(std::move(model)),
      proposer_(model_->proposer, model_->pyramid),
      refiner_(make_runner(model_->refiner, kPatch)),
      patches_(kBatch, Image(kPatch)) {}

std::vector<Detection> NetworkDetector::refine(const ImageView& image, const std::vector<Box>& boxes) {
  std::vector<Detection> found;
  while (found.size() < boxes.size()) {
    const std::size_t count = boxes.size() - found.size() >= kBatch ? kBatch : 1;
    for (std::size_t i = 0; i < count; ++i) {
      resample(image, patch_view(boxes[found.size() + i]), patches_[i]);
      normalise(patches_[i]);
    }
    if (count > 1 && !batch_refiner_) {
      batch_refiner_ = make_runner(model_->refiner, kPatch, kBatch);
    }
    const auto outputs = (count > 1 ? batch_refiner_ : refiner_)->run(std::span(patches_).first(count));
    for (std::size_t i = 0; i < count; ++i) {
      found.push_back(decode_patch(outputs.subspan(i * kRefinerOutputs), boxes[found.size()], image.size));
    }
  }
  return found;
}

std::vector<Detection> NetworkDetector::judge(const ImageView& image, const std::vector<Box>& boxes) {
  auto found = refine(image, boxes);
  for (std::size_t i = 0; i < found.size(); ++i) {
    // A face far from the patch's centre is judged poorly, so it gets a second look.
    if (found[i].score > 0.15F && iou(found[i].box, boxes[i]) < 0.55F) {
      found[i] = refine(image, {found[i].box})[0];
    }
  }
  return found;
}

Detection NetworkDetector::follow(const ImageView& image, const Box& expected) {
  Detection face = judge(image, {expected})[0];
  // A face at the patch's edge gets a middling score, and pulls the box only part of the way.
  if (face.score > 0.15F && face.score < 0.8F && iou(face.box, expected) < 0.8F) {
    const Detection nearer = judge(image, {face.box})[0];
    face = nearer.score > 0.9F ? nearer : face;
  }
  return model_->with_proposal(face, kUsualProposal);
}

// Of proposals that overlap, the best is judged first, and the next only if that one is in doubt.
void NetworkDetector::settle(const ImageView& image, std::vector<Detection> proposals,
                             std::vector<Box>& settled, std::vector<Detection>& found) {
  while (!proposals.empty()) {
    std::vector<Box> boxes;
    std::vector<float> scores;
    std::vector<Detection> waiting;
    for (const Detection& proposal : proposals) {
      const auto covers = [&](const Box& box) { return iou(box, proposal.box) > 0.45F; };
      if (std::ranges::any_of(boxes, covers)) {
        waiting.push_back(proposal);
      } else if (std::ranges::none_of(settled, covers)) {
        boxes.push_back(proposal.box);
        scores.push_back(proposal.score);
      }
    }
    for (std::size_t i = 0; const Detection& face : judge(image, boxes)) {
      if (found.emplace_back(model_->with_proposal(face, scores[i++])).score > 0.8F) {
        settled.push_back(face.box);
      }
    }
    proposals = std::move(waiting);
  }
}

std::vector<Detection> NetworkDetector::scan(const ImageView& image, const Search& search) {
  const float gate = proposal_gate(search);
  auto proposals =
      proposer_.propose(image, search, search.where != nullptr ? gate : std::min(gate, kCompanyGate));
  std::erase_if(proposals, [&](const Detection& d) { return d.box.height < 0.8F * search.min_size; });
  std::ranges::stable_sort(proposals, std::greater(), &Detection::score);
  proposals.resize(std::min(proposals.size(), 4 * kMaxFaces));
  // Large proposals are few, so none of them is passed over.
  const auto first_weak = std::stable_partition(proposals.begin(), proposals.end(), [&](const Detection& d) {
    return d.score >= gate || d.box.height > 3 * search.min_size;
  });
  std::vector<Detection> weak(first_weak, proposals.end());

  std::vector<Box> settled(search.known.begin(), search.known.end());
  std::vector<Detection> found;
  settle(image, {proposals.begin(), first_weak}, settled, found);
  // Where there are faces, a weak proposal of their size is worth a look too.
  std::erase_if(weak, [&](const Detection& d) {
    const auto alike = [&](const Box& box) {
      return std::abs(box.height - d.box.height) < 0.3F * box.height;
    };
    const auto touches = [&](const Box& box) { return iou(box, d.box) > 0.25F; };
    return std::ranges::none_of(settled, alike) || std::ranges::any_of(settled, touches);
  });
  weak.resize(std::min(weak.size(), settled.size() / 2));
  settle(image, std::move(weak), settled, found);
  std::erase_if(found, [&](const Detection& face) {
    return face.score < search.min_score || !face.landmarks || face.box.height < search.min_size - kSizeError;
  });
  enlarge_to(search.min_size, found);
  suppress_non_maxima(found, search.known);
  return found;
}

}  // namespace facekit
