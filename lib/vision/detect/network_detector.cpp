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

constexpr float kLargeFace = 3;         ///< in least face heights
constexpr float kSmallProposal = 0.8F;  ///< of the least height; a smaller proposal is not judged
constexpr float kFaint = 0.2F;       ///< a search for lower scores than this needs the faintest proposals too
constexpr float kHintScore = 0.12F;  ///< a proposal on a face that is not upright may be this weak

// Of the refiner's own scores.
constexpr float kGlimpse = 0.15F;  ///< worth a second look, if the face was far from the patch's centre
constexpr float kLikely = 0.8F;
constexpr float kSure = 0.9F;

// Of the IoU of two boxes.
constexpr float kOffCentre = 0.55F;  ///< a followed face gets a second look below this
constexpr float kCentred = 0.8F;
constexpr float kSameProposal = 0.45F;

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
      score(root["score"].floats(3)),
      second_look(root.has("second_look") ? root["second_look"].number(0, 1) : kOffCentre) {
  // The proposer answers for each cell by itself, or for 2x2 of them at once.
  const int cells = proposer.channels() == Proposer::kCellOutputs ? 2 : 1;
  for (const int strides : {1, 40}) {
    const int side = strides * Proposer::kStride;
    proposer.require(root["proposer"], {side, side}, {cells * strides, cells * strides},
                     4 / (cells * cells) * Proposer::kCellOutputs);
  }
  if (root.has("gates")) {
    const auto gate = [&](const char* name) { return root["gates"][name].number(0.001F, 0.999F); };
    gates = {gate("scan"), gate("partial"), gate("thorough"), gate("usual"), gate("suspicion")};
  }
  refiner.require(root["refiner"], kPatch, {1, 1}, kRefinerOutputs);
}

Detection DetectorModel::with_proposal(Detection face, float proposal) const {
  face.logit_penalty = std::max(0.F, score[1] * (logit(gates.usual) - logit(proposal)));
  if (face.score > 0) {
    face.score = sigmoid(score[0] * logit(std::min(face.score, 0.99999F)) +
                         score[1] * logit(std::min(proposal, 0.99F)) + score[2]);
  }
  return face;
}

NetworkDetector::NetworkDetector(std::shared_ptr<const DetectorModel> model, bool shipped)
    : model_(std::move(model)),
      shipped_(shipped),
      proposer_(model_->proposer, model_->pyramid),
      refiner_(model_->refiner, kPatch) {}

std::vector<Detection> NetworkDetector::refine(const ImageView& image, const std::vector<Box>& boxes) {
  const auto cut = [&](std::size_t index, Image& patch) {
    resample(image, patch_view(boxes[index]), patch);
    normalise(patch);
  };
  std::vector<Detection> found;
  for (const auto& outputs : refiner_.run(boxes.size(), cut)) {
    found.push_back(decode_patch(outputs, boxes[found.size()], image.size));
  }
  return found;
}

std::vector<Detection> NetworkDetector::judge(const ImageView& image, const std::vector<Box>& boxes,
                                              float off_centre) {
  auto found = refine(image, boxes);
  for (std::size_t i = 0; i < found.size(); ++i) {
    // A face far from the patch's centre is judged poorly, so it gets a second look.
    if (found[i].score > kGlimpse && iou(found[i].box, boxes[i]) < off_centre) {
      found[i] = refine(image, {found[i].box})[0];
    }
  }
  return found;
}

Detection NetworkDetector::follow(const ImageView& image, const Box& expected) {
  Detection face = judge(image, {expected}, kOffCentre)[0];
  // A face at the patch's edge gets a middling score, and pulls the box only part of the way.
  if (face.score > kGlimpse && face.score < kLikely && iou(face.box, expected) < kCentred) {
    const Detection nearer = judge(image, {face.box}, kOffCentre)[0];
    face = nearer.score > kSure ? nearer : face;
  }
  return model_->with_proposal(face, model_->gates.usual);
}

// Of proposals that overlap, the best is judged first, and the next only if that one is in doubt.
std::vector<Detection> NetworkDetector::settle(const ImageView& image, std::vector<Detection> proposals,
                                               std::span<const Box> known) {
  std::vector<Box> settled(known.begin(), known.end());
  std::vector<Detection> found;
  while (!proposals.empty()) {
    std::vector<Box> boxes;
    std::vector<float> scores;
    std::vector<Detection> waiting;
    for (const Detection& proposal : proposals) {
      const auto covers = [&](const Box& box) { return iou(box, proposal.box) > kSameProposal; };
      if (std::ranges::any_of(boxes, covers)) {
        waiting.push_back(proposal);
      } else if (std::ranges::none_of(settled, covers)) {
        boxes.push_back(proposal.box);
        scores.push_back(proposal.score);
      }
    }
    for (std::size_t i = 0; const Detection& face : judge(image, boxes, model_->second_look)) {
      if (found.emplace_back(model_->with_proposal(face, scores[i++])).score > kLikely) {
        settled.push_back(face.box);
      }
    }
    proposals = std::move(waiting);
  }
  return found;
}

std::optional<float> NetworkDetector::suspicion() const {
  return shipped_ ? std::optional(model_->gates.suspicion) : std::nullopt;
}

std::vector<Detection> NetworkDetector::scan(const ImageView& image, const Search& search) {
  const DetectorModel::Gates& gates = model_->gates;
  const float usual_gate = search.where != nullptr ? gates.partial : gates.scan;
  const float gate = search.thorough || search.min_score < kFaint ? gates.thorough : usual_gate;
  const float large_gate = search.where != nullptr && !search.thorough ? gates.scan : gates.thorough;
  auto proposals = proposer_.propose(image, search,
                                     std::min({gate, large_gate, search.hints != nullptr ? kHintScore : 1}));
  std::erase_if(proposals,
                [&](const Detection& d) { return d.box.height < kSmallProposal * search.min_size; });
  std::ranges::stable_sort(proposals, std::greater(), &Detection::score);
  proposals.resize(std::min(proposals.size(), 4 * kMaxFaces));
  if (search.hints != nullptr) {
    *search.hints = proposals;
  }
  std::erase_if(proposals, [&](const Detection& d) {
    return d.score < (d.box.height > kLargeFace * search.min_size ? large_gate : gate);
  });
  auto found = settle(image, std::move(proposals), search.known);
  std::erase_if(found, [&](const Detection& face) {
    return face.score < search.min_score || !face.landmarks || face.box.height < search.min_size - kSizeError;
  });
  enlarge_to(search.min_size, found);
  suppress_non_maxima(found, search.known);
  return found;
}

}  // namespace facekit
