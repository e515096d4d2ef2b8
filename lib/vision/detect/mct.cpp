#include "vision/detect/mct.h"

#include "base/image/resize.h"
#include "base/math/matrix.h"
#include "vision/align/chip.h"
#include "vision/kernels/census.h"

namespace facekit {
namespace {

constexpr float kScaleStep = 1.17F;
constexpr int kStride = 2;

/// The windows of one row of one level that are still in the running.
struct Survivors {
  std::vector<std::size_t> columns;
  std::vector<float> sums;
};

void run_stage(const MctModel::Stage& stage, const std::vector<std::size_t>& offsets,
               const std::uint16_t* row, Survivors& left) {
  for (std::size_t k = 0; k < offsets.size(); ++k) {
    const float* table = &stage.tables[k * kCensusCodes];
    const std::uint16_t* codes = row + offsets[k];
    for (std::size_t i = 0; i < left.columns.size(); ++i) {
      left.sums[i] += table[codes[left.columns[i]]];
    }
  }
  std::size_t kept = 0;
  for (std::size_t i = 0; i < left.columns.size(); ++i) {
    left.columns[kept] = left.columns[i];
    left.sums[kept] = left.sums[i];
    kept += left.sums[i] >= stage.threshold ? 1 : 0;
  }
  left.columns.resize(kept);
}

void scan_level(const MctModel& model, const Plane& level, float pixel, const MctModel::Visit& visit) {
  thread_local std::vector<std::uint16_t> codes;
  census(level, codes);
  const std::size_t stride = level.size().width;
  std::vector<std::vector<std::size_t>> offsets;
  for (const auto& stage : model.stages) {
    std::ranges::transform(stage.positions, std::back_inserter(offsets.emplace_back()), [&](int position) {
      return position / (model.window.width - 2) * stride + position % (model.window.width - 2);
    });
  }
  Survivors left;
  for (int y = 0; y + model.window.height <= level.size().height; y += kStride) {
    left.columns.resize((stride - model.window.width) / kStride + 1);
    std::ranges::generate(left.columns, [x = -kStride]() mutable { return x += kStride; });
    left.sums.assign(left.columns.size(), 0);
    const std::uint16_t* row = &codes[y * stride];
    for (std::size_t s = 0; s < offsets.size() && !left.columns.empty(); ++s) {
      run_stage(model.stages[s], offsets[s], row, left);
    }
    for (std::size_t i = 0; i < left.columns.size(); ++i) {
      const Affine place{
          {pixel, 0}, {0, pixel}, Point{static_cast<float>(left.columns[i]), static_cast<float>(y)} * pixel};
      const float margin = model.stages.empty() ? 0 : left.sums[i] - model.stages.back().threshold;
      visit({place(Box::of(model.window)).scaled(1 / MctModel::kWindowMargin), margin}, row + left.columns[i],
            stride);
    }
  }
}

/// The best eye near where a frontal face has it.
std::optional<Point> find_eye(const MctModel& eyes, const Plane& grey, Point expected, float distance) {
  const float pixel =
      0.8F * distance * kEyeWidth * MctModel::kWindowMargin / static_cast<float>(eyes.window.width);
  const Size size{2 * eyes.window.width + 2, 2 * eyes.window.height + 6};
  const Box area = Box::around(expected, Box::of(size).width * pixel, Box::of(size).height * pixel);
  std::array patch{Plane(size)};
  resize(std::array{grey.channel()}, area, patch);
  const auto found = eyes.detect(patch[0], 0, 1.5F * eyes.least_height());
  return found.empty() ? std::nullopt : std::optional(Affine::onto(size, area)(found[0].box.centre()));
}

std::optional<Landmarks> landmarks_from_eyes(const MctModel& eyes, const Plane& grey, const Box& face) {
  const Landmarks usual = typical_landmarks(face);
  const float distance = length(usual[1] - usual[0]);
  const auto left = find_eye(eyes, grey, usual[0], 1.1F * distance);
  const auto right = left ? find_eye(eyes, grey, usual[1], 1.1F * distance) : std::nullopt;
  if (!right || right->x - left->x < 0.7F * distance) {
    return std::nullopt;
  }
  const Point across = (*right - *left) * (1 / distance);
  return Affine{across, {-across.y, across.x}, *left}.after(Affine::shift(usual[0] * -1))(usual);
}

}  // namespace

MctModel::MctModel(const Node& root)
    : window{root["width"].integer(4, 64), root["height"].integer(4, 64)},
      half_strength(root["half_strength"].number(1e-6F)) {
  for (const Node& item : root["stages"].items(1, 64)) {
    Stage& stage = stages.emplace_back(Stage{.threshold = item["threshold"].number()});
    for (const Node& position : item["positions"].items()) {
      stage.positions.push_back(position.integer(0, static_cast<int>(positions()) - 1));
    }
    const float unit = item["unit"].number(0, 1e6F);
    std::ranges::transform(item["tables"].signed_bytes(stage.positions.size() * kCensusCodes),
                           std::back_inserter(stage.tables),
                           [&](std::int8_t entry) { return unit * static_cast<float>(entry); });
  }
}

NodeBuilder MctModel::builder() const {
  std::vector<NodeBuilder> builders;
  for (const Stage& stage : stages) {
    std::vector<std::int8_t> tables;
    const float unit = quantise(stage.tables, tables);
    builders.push_back(NodeBuilder::object({{"positions", NodeBuilder::list(stage.positions)},
                                            {"tables", tables},
                                            {"unit", unit},
                                            {"threshold", stage.threshold}}));
  }
  return NodeBuilder::object({{"kind", kKind},
                              {"width", window.width},
                              {"height", window.height},
                              {"half_strength", half_strength},
                              {"stages", NodeBuilder::list(builders)}});
}

void MctModel::scan(const Plane& grey, float least, float most, const Visit& visit) const {
  thread_local std::array<Plane, 1> level;
  const Box all = Box::of(grey.size());
  float pixel = std::max(1.F, least / least_height());
  while (pixel * least_height() <= most) {
    const Size size{static_cast<int>(all.width / pixel), static_cast<int>(all.height / pixel)};
    if (size.width < window.width || size.height < window.height) {
      return;
    }
    level[0].resize(size);
    resize(std::array{grey.channel()}, Affine::scaling(pixel, pixel)(Box::of(size)), level);
    scan_level(*this, level[0], pixel, visit);
    pixel *= kScaleStep;
  }
}

std::vector<Detection> MctModel::detect(const Plane& grey, float least, float most) const {
  std::vector<Hit> hits;
  scan(grey, least, most, [&](const Hit& hit, const std::uint16_t*, std::size_t) { hits.push_back(hit); });
  std::ranges::stable_sort(hits, std::greater(), &Hit::margin);
  std::vector<Detection> found;  // the score holds the strength until the end
  for (const auto& [box, margin] : hits) {
    // Blobs pass narrowly at many sizes, so one clear hit must outweigh many weak ones.
    const float strength = std::pow(margin + 0.1F, 3.F);
    const auto same = std::ranges::find_if(
        found, [&, hit = box](const Detection& other) { return iou(other.box, hit) > 0.35F; });
    if (same != found.end()) {
      const float share = strength / (same->score += strength);
      same->box = {std::lerp(same->box.x, box.x, share), std::lerp(same->box.y, box.y, share),
                   std::lerp(same->box.width, box.width, share),
                   std::lerp(same->box.height, box.height, share)};
    } else if (found.size() < 4 * kMaxFaces) {
      found.push_back({box, strength});
    }
  }
  std::ranges::for_each(found, [&](Detection& object) { object.score /= object.score + half_strength; });
  suppress_non_maxima(found);
  return found;
}

DetectFunction mct_function(std::shared_ptr<const MctModel> faces, std::shared_ptr<const MctModel> eyes) {
  return [faces = std::move(faces), eyes = std::move(eyes)](const Image& picture, float least, float most,
                                                            float min_score) {
    auto found = faces->detect(picture.planes[0], least, most);
    for (Detection& face : found) {
      if (eyes && face.score >= min_score) {
        face.landmarks = landmarks_from_eyes(*eyes, picture.planes[0], face.box);
      }
    }
    return found;
  };
}

}  // namespace facekit
