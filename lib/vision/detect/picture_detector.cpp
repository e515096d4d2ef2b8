#include "vision/detect/picture_detector.h"

#include <numeric>

#include "base/image/resample.h"

namespace facekit {
namespace {

constexpr float kSmall = 2.2F;  ///< in least heights; smaller faces take four fifths of a scan's time

Box on_pixels(const Box& box, Size frame) {
  const Box area = intersection(box, Box::of(frame));
  return {std::floor(area.x), std::floor(area.y), area.width, area.height};
}

/// A face may reach well past the part of it that changed.
Box area_around(std::initializer_list<const Grid*> grids, Size frame, float min_size) {
  std::vector<Point> changed;
  for (const Grid* where : grids) {
    where->for_each([&](int x, int y) { changed.push_back(where->centre(x, y)); });
  }
  if (changed.empty()) {
    return {};
  }
  const Box box = bounds(changed);
  const float margin = 3 * min_size + std::max(box.width, box.height) / 2;
  return on_pixels(Box::around(box.centre(), box.width + margin, box.height + margin), frame);
}

/// Areas that do not overlap, and hold a square of that side around each marked cell.
std::vector<Box> clusters(const Grid& where, Size frame, float side) {
  std::vector<Box> areas;
  where.for_each([&](int x, int y) {
    Box area = Box::around(where.centre(x, y), side, side);
    const auto absorbed = [&](const Box& other) {
      if (intersection(area, other).empty()) {
        return false;
      }
      area = bounds(std::array{Point{area.x, area.y}, Point{area.right(), area.bottom()},
                               Point{other.x, other.y}, Point{other.right(), other.bottom()}});
      return true;
    };
    while (std::erase_if(areas, absorbed) > 0) {
    }
    areas.push_back(area);
  });
  std::ranges::transform(areas, areas.begin(), [&](const Box& area) { return on_pixels(area, frame); });
  return areas;
}

}  // namespace

std::vector<Detection> PictureDetector::search_area(const ImageView& image, const Box& area, float pixel,
                                                    float least, float most, float min_score) {
  const Size size{static_cast<int>(std::lround(area.width / pixel)),
                  static_cast<int>(std::lround(area.height / pixel))};
  if (static_cast<float>(std::min(size.width, size.height)) < sight_.window) {
    return {};
  }
  const Affine view{{pixel, 0}, {0, pixel}, {area.x, area.y}};
  picture_.resize(size);
  resample(image, view, picture_);
  auto found = detect_(picture_, least / pixel, most / pixel, min_score);
  for (Detection& face : found) {
    face.box = view(face.box);
    face.landmarks = face.landmarks ? std::optional(view(*face.landmarks)) : std::nullopt;
  }
  std::erase_if(found, [&](const Detection& face) {
    return face.score < min_score || !Box::of(image.size).contains(face.box.centre());
  });
  return found;
}

void PictureDetector::search_sizes(const ImageView& image, const Box& area, float least, float min_score,
                                   std::vector<Detection>& found) {
  const float largest = 2 * std::min(area.width, area.height);
  float pixel = sight_.shrunken ? std::max(1.F, least / sight_.window) : 1;
  while (least < largest / 2) {
    std::ranges::copy(search_area(image, area, pixel, least, largest, min_score), std::back_inserter(found));
    least = pixel * sight_.window * sight_.reach;
    pixel *= sight_.reach / 2;
  }
}

std::vector<Detection> PictureDetector::scan(const ImageView& image, const Search& search) {
  std::vector<Detection> found;
  float least = search.min_size;
  Box area = search.where != nullptr ? area_around({search.where}, image.size, least) : Box::of(image.size);
  if (search.where_small != nullptr) {
    const float large = kSmall * std::max(least, sight_.window);
    const auto parts = clusters(*search.where_small, image.size, 1.8F * large);
    // Where small faces are sought in little of it, the rest is searched for large ones only.
    if (std::transform_reduce(parts.begin(), parts.end(), 0.F, std::plus(), std::mem_fn(&Box::area)) <
        area.area() / 3) {
      for (const Box& part : parts) {
        search_sizes(image, part, least, search.min_score, found);
      }
      least = large;
    } else {
      area = area_around({search.where, search.where_small}, image.size, least);
    }
  }
  search_sizes(image, area, least, search.min_score, found);
  enlarge_to(search.min_size, found);
  suppress_non_maxima(found, search.known);
  return found;
}

Detection PictureDetector::follow(const ImageView& image, const Box& expected) {
  const float height = expected.height;
  const Box area = Box::around(expected.centre(), 2 * height, 2 * height);
  Detection best{expected};
  for (const Detection& face : search_area(image, area, height / std::max(1.4F * sight_.window, 32.F),
                                           0.72F * height, 1.4F * height, 0.05F)) {
    best = face.score > best.score && iou(face.box, expected) > 0.25F ? face : best;
  }
  return best;
}

}  // namespace facekit
