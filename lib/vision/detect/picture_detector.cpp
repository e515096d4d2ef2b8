#include "vision/detect/picture_detector.h"

#include "base/image/resample.h"

namespace facekit {
namespace {

/// A face may reach well past the part of it that changed.
Box area_to_search(Size frame, const Search& search) {
  if (search.where == nullptr) {
    return Box::of(frame);
  }
  std::vector<Point> changed;
  search.where->for_each([&](int x, int y) { changed.push_back(search.where->centre(x, y)); });
  const Box box = changed.empty() ? Box() : bounds(changed);
  const float margin = 3 * search.min_size + std::max(box.width, box.height) / 2;
  const Box area =
      intersection(Box::around(box.centre(), box.width + margin, box.height + margin), Box::of(frame));
  return {std::floor(area.x), std::floor(area.y), area.width, area.height};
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

std::vector<Detection> PictureDetector::scan(const ImageView& image, const Search& search) {
  const Box area = area_to_search(image.size, search);
  const float largest = 2 * std::min(area.width, area.height);
  std::vector<Detection> found;
  float least = search.min_size;
  float pixel = sight_.shrunken ? std::max(1.F, least / sight_.window) : 1;
  while (least < largest / 2) {
    std::ranges::copy(search_area(image, area, pixel, least, largest, search.min_score),
                      std::back_inserter(found));
    least = pixel * sight_.window * sight_.reach;
    pixel *= sight_.reach / 2;
  }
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
