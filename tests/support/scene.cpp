#include "support/scene.h"

#include <map>

#include "base/image/resample.h"
#include "support/files.h"
#include "train/pictures/picture.h"
#include "vision/track/detect_stage.h"

namespace facekit::test {
namespace {

/// The clearest first.
const std::vector<Detection>& people() {
  static const auto kPeople =
      make_detector({})->scan(solvay_image(2126).view(), {.min_size = 40, .min_score = 0.7F});
  return kPeople;
}

}  // namespace

const Image& solvay_image(int width) {
  static std::map<int, Image> images;
  if (!images.contains(width)) {
    const Picture picture(solvay(width));
    resample(picture.view(), {}, images[width] = Image(picture.view().size));
  }
  return images[width];
}

Scene::Scene(Size size) : image_(size) { clear(); }

void Scene::clear() {
  for (Plane& plane : image_.planes) {
    std::fill_n(plane.row(0), plane.count(), 128);
  }
}

Scene& Scene::place(int person, Point centre, float height) {
  const Box& face = people().at(person % people().size()).box;
  const Box area = intersection(Box::around(centre, 1.2F * height, 1.6F * height), Box::of(image_.size()));
  if (area.width < 1 || area.height < 1) {
    return *this;
  }
  const Point corner{std::floor(area.x), std::floor(area.y)};
  const float step = face.height / height;
  Image patch({static_cast<int>(area.width), static_cast<int>(area.height)});
  resample(solvay_image(2126).view(), {{step, 0}, {0, step}, face.centre() + (corner - centre) * step},
           patch);
  for (int y = 0; y < patch.size().height; ++y) {
    std::copy_n(patch.planes[0].row(y), patch.size().width,
                image_.planes[0].row(y + static_cast<int>(corner.y)) + static_cast<int>(corner.x));
  }
  return *this;
}

Image random_image(Size size, std::mt19937& random) {
  Image image(size);
  for (Plane& plane : image.planes) {
    std::generate_n(plane.row(0), plane.count(), std::ref(random));
  }
  return image;
}

}  // namespace facekit::test
