#include "vision/detect/proposer.h"

#include "base/image/resample.h"
#include "vision/detect/outputs.h"

namespace facekit {
namespace {

// The network knows faces 13 to 50 px high. At a step of 2.5, each level answers for 16 to 40.
constexpr float kSmallestFace = 16;
constexpr float kSmallestShrunken = 13.5F;  ///< a shrunken face is sharp, and so can be smaller
constexpr float kSamePeak = 0.3F;           ///< the IoU of neighbouring cells' boxes
constexpr int kCell = 8;
constexpr int kTileCells = 8;  ///< strides along a tile's side, without its margin of one
constexpr Size kTile{(kTileCells + 2) * Proposer::kStride, (kTileCells + 2) * Proposer::kStride};
constexpr std::size_t kMaxRunners = 12;

/// The corners, in the level's pixels, of tiles that cover the marked cells.
std::vector<Point> cover(const Grid& where, Size frame, float pixel, bool thorough) {
  Grid wanted(frame, pixel * Proposer::kStride);
  const Size size = wanted.size();
  const auto stride_of = [&](int cell, int strides) {
    return std::min(static_cast<int>(where.centre(cell, 0).x * (1 / wanted.cell())), strides - 1);
  };
  std::vector<int> columns(where.size().width);
  std::ranges::generate(columns, [&, x = 0]() mutable { return stride_of(x++, size.width); });
  std::vector<int> counts(static_cast<std::size_t>(size.width) * size.height);
  for (int y = 0; y < where.size().height; ++y) {
    int* row = &counts[static_cast<std::size_t>(stride_of(y, size.height)) * size.width];
    for (int x = 0; x < where.size().width; ++x) {
      row[columns[x]] += where.at(x, y) ? 1 : 0;
    }
  }
  // A face changes much of the stride that it is centred in, and a stray cell is noise.
  const float share = wanted.cell() / where.cell();
  const float least = std::min(share * share / 5, thorough ? 2.F : 200.F);
  std::ranges::transform(counts, &wanted.at(0, 0),
                         [&](int count) { return static_cast<float>(count) >= least; });
  std::vector<Point> corners;
  wanted.for_each([&](int first, int top) {
    const int bottom = std::min(top + kTileCells, size.height);
    int left = first;
    for (int y = top; y < bottom; ++y) {
      for (int x = std::max(0, first - kTileCells + 1); x < left; ++x) {
        left = wanted.at(x, y) != 0 ? x : left;
      }
    }
    for (int y = top; y < bottom; ++y) {
      std::fill_n(&wanted.at(left, y), std::min(kTileCells, size.width - left), 0);
    }
    corners.push_back(Point{static_cast<float>(left - 1), static_cast<float>(top - 1)} * Proposer::kStride);
  });
  return corners;
}

}  // namespace

Proposer::Proposer(const Network& network, Pyramid pyramid)
    : network_(network), pyramid_(pyramid), tiles_(network, kTile) {}

Runner& Proposer::runner_for(Size size) {
  const auto found = std::ranges::find(runners_, size, &decltype(runners_)::value_type::first);
  if (found != runners_.end()) {
    runners_.splice(runners_.begin(), runners_, found);
    return *runners_.front().second;
  }
  if (runners_.size() == kMaxRunners) {
    runners_.pop_back();
  }
  return *runners_.emplace_front(size, make_runner(network_, size)).second;
}

void Proposer::examine(std::span<const float> outputs, Size picture, const Affine& to_frame, float min_score,
                       std::vector<Detection>& found) const {
  const Size cells{picture.width / kCell, picture.height / kCell};
  const bool by_stride = network_.channels() > kCellOutputs;
  const auto cell = [&](int x, int y) {
    const int index = by_stride ? 2 * (y / 2 * cells.width + y % 2) + x / 2 * 4 + x % 2 : y * cells.width + x;
    return outputs.subspan(static_cast<std::size_t>(index) * kCellOutputs, kCellOutputs);
  };
  const auto box = [&](int x, int y) {
    return decode_box(cell(x, y).subspan(1),
                      Point{static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F} * kCell);
  };
  // In a crowd, a better neighbour may be of another face.
  const auto is_peak = [&](int x, int y) {
    for (int v = std::max(0, y - 1); v < std::min(cells.height, y + 2); ++v) {
      for (int u = std::max(0, x - 1); u < std::min(cells.width, x + 2); ++u) {
        if (cell(u, v)[0] > cell(x, y)[0] && iou(box(u, v), box(x, y)) > kSamePeak) {
          return false;
        }
      }
    }
    return true;
  };
  const float min_logit = logit(min_score);
  for (int y = 0; y < cells.height; ++y) {
    for (int x = 0; x < cells.width; ++x) {
      if (const float answer = cell(x, y)[0]; answer > min_logit && is_peak(x, y)) {
        found.push_back({to_frame(box(x, y)), sigmoid(answer)});
      }
    }
  }
}

std::vector<Detection> Proposer::propose(const ImageView& image, const Search& search, float min_score) {
  std::vector<Detection> found;
  ImageView source = image;
  std::size_t spare = 0;
  const auto shorter_side = static_cast<float>(std::min(image.size.width, image.size.height));
  // One of the level's pixels, in the frame's.
  float pixel = search.min_size / (search.min_size > kSmallestFace ? kSmallestShrunken : kSmallestFace) /
                pyramid_.enlargement;
  const Grid* where = search.where_small != nullptr ? search.where_small : search.where;
  while (pixel * kSmallestFace < 1.25F * shorter_side) {
    const Affine to_frame = Affine::scaling(pixel, pixel);
    const Size strides = Grid(image.size, pixel * kStride).size();
    const Size whole{strides.width * kStride, strides.height * kStride};
    const auto tiles =
        where != nullptr ? cover(*where, image.size, pixel, search.thorough) : std::vector<Point>();
    if (where != nullptr &&
        static_cast<float>(tiles.size()) * Box::of(kTile).area() < Box::of(whole).area()) {
      const auto view = [&](std::size_t i) { return to_frame.after(Affine::shift(tiles[i])); };
      const auto cut = [&](std::size_t i, Image& tile) { resample(source, view(i), tile); };
      for (std::size_t i = 0; const auto& outputs : tiles_.run(tiles.size(), cut)) {
        examine(outputs, kTile, view(i++), min_score, found);
      }
    } else {
      Image& level = levels_[spare];
      spare = 1 - spare;
      level.resize(whole);
      resample(source, to_frame, level);
      examine(runner_for(whole).run_one(level), whole, to_frame, min_score, found);
      source = level.view().through(to_frame.inverse(), image.size);
    }
    pixel *= pyramid_.step;
    where = search.where;
  }
  return found;
}

}  // namespace facekit
