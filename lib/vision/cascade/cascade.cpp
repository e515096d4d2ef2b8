#include "vision/cascade/cascade.h"

#include <algorithm>
#include <numeric>

#include "base/face.h"
#include "base/image/resize.h"

namespace facekit {
namespace {

constexpr float kScaleStep = 1.17F;
constexpr int kWindowStep = 2;
constexpr std::size_t kWindowsAtOnce = 2048;  ///< what they read stays in the cache

}  // namespace

void WindowSums::prune(float threshold) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < places.size(); ++i) {
    const float sum = sums[i];
    places[kept] = places[i];
    sums[kept] = sum;
    kept += sum >= threshold ? 1 : 0;
  }
  places.resize(kept);
  sums.resize(kept);
}

Matrix WindowCoder::codes(std::span<const std::size_t> features,
                          const std::vector<std::uint32_t>& places) const {
  std::array<float, kMostCodes> themselves{};
  std::iota(themselves.begin(), themselves.end(), 0.F);
  Matrix result(features.size(), places.size());
  WindowSums windows{places};
  for (std::size_t k = 0; k < features.size(); ++k) {
    windows.sums.assign(places.size(), 0);
    add(features[k], themselves.data(), windows);
    std::ranges::copy(windows.sums, result[k].begin());
  }
  return result;
}

void Cascade::read_stages(const Node& root, std::size_t feature_count, std::size_t code_count) {
  overhang =
      root.has("overhang") ? root["overhang"].integer(0, (std::min(window.width, window.height) - 1) / 2) : 0;
  size_credit = root.has("size_credit") ? root["size_credit"].number(1, 100) : 1;
  half_strength = root["half_strength"].number(1e-6F);
  for (const Node& item : root["stages"].items(1, 64)) {
    Stage& stage = stages.emplace_back(Stage{.threshold = item["threshold"].number()});
    for (const Node& feature : item["positions"].items()) {
      stage.features.push_back(feature.integer(0, static_cast<int>(feature_count) - 1));
    }
    const float unit = item["unit"].number(0, 1e6F);
    std::ranges::transform(item["tables"].signed_bytes(stage.features.size() * code_count),
                           std::back_inserter(stage.tables),
                           [&](std::int8_t entry) { return unit * static_cast<float>(entry); });
  }
}

NodeBuilder Cascade::builder() const {
  std::vector<NodeBuilder> builders;
  for (const Stage& stage : stages) {
    std::vector<std::int8_t> tables;
    const float unit = quantise(stage.tables, tables);
    builders.push_back(NodeBuilder::object({{"positions", NodeBuilder::list(stage.features)},
                                            {"tables", tables},
                                            {"unit", unit},
                                            {"threshold", stage.threshold}}));
  }
  return NodeBuilder::object({{"width", window.width},
                              {"height", window.height},
                              {"overhang", overhang},
                              {"size_credit", size_credit},
                              {"half_strength", half_strength},
                              {"stages", NodeBuilder::list(builders)}});
}

void Cascade::scan_level(const Plane& level, const Affine& to_picture, WindowCoder& coder,
                         const Visit& visit) const {
  coder.read(level);
  const auto [width, height] = level.size();
  const std::size_t table_size = codes();
  WindowSums left;
  for (int y = 0; y + window.height <= height;) {
    left.places.clear();
    for (; y + window.height <= height && left.places.size() < kWindowsAtOnce; y += kWindowStep) {
      const auto before = std::ssize(left.places);
      left.places.resize(before + (width - window.width) / kWindowStep + 1);
      std::generate(left.places.begin() + before, left.places.end(),
                    [place = y * width - kWindowStep]() mutable { return place += kWindowStep; });
    }
    left.sums.assign(left.places.size(), 0);
    for (const Stage& stage : stages) {
      for (std::size_t k = 0; k < stage.features.size() && !left.places.empty(); ++k) {
        coder.add(stage.features[k], &stage.tables[k * table_size], left);
      }
      left.prune(stage.threshold);
    }
    for (float& sum : left.sums) {
      sum -= stages.empty() ? 0 : stages.back().threshold;
    }
    decide(coder, left);
    for (std::size_t i = 0; i < left.places.size(); ++i) {
      const auto [row, column] = std::div(static_cast<int>(left.places[i]), width);
      const Affine place =
          to_picture.after(Affine::shift({static_cast<float>(column), static_cast<float>(row)}));
      visit({place(Box::of(window)).scaled(1 / kWindowMargin), left.sums[i]}, level.row(row) + column, width);
    }
  }
}

void Cascade::scan(const Plane& grey, float least, float most, const Visit& visit) const {
  thread_local std::array<Plane, 1> level;
  const auto coder = make_coder();
  const Box all = Box::of(grey.size());
  float pixel = std::max(1.F, least / least_height());
  while (pixel * least_height() <= most) {
    const Size size{static_cast<int>(all.width / pixel) + 2 * overhang,
                    static_cast<int>(all.height / pixel) + 2 * overhang};
    if (size.width < window.width || size.height < window.height) {
      return;
    }
    level[0].resize(size);
    const Affine to_picture{{pixel, 0}, {0, pixel}, Point{-pixel, -pixel} * static_cast<float>(overhang)};
    resize(std::array{grey.channel()}, to_picture(Box::of(size)), level);
    scan_level(level[0], to_picture, *coder, visit);
    pixel *= kScaleStep;
  }
}

std::vector<Detection> Cascade::detect(const Plane& grey, float least, float most) const {
  std::vector<Hit> hits;
  scan(grey, least, most, [&](const Hit& hit, const std::uint8_t*, std::size_t) { hits.push_back(hit); });
  std::ranges::stable_sort(hits, std::greater(), &Hit::margin);
  std::vector<Detection> found;  // the score holds the strength until the end
  for (const auto& [box, margin] : hits) {
    // Blobs pass narrowly at many sizes, so one clear hit must outweigh many weak ones.
    const float strength =
        std::pow(margin + 0.1F, 3.F) * std::clamp(box.height / least_height(), 1.F, size_credit);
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
  std::ranges::stable_sort(found, std::greater(), &Detection::score);
  return found;
}

}  // namespace facekit
