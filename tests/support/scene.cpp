#include "support/scene.h"

#include <map>

#include "base/image/resample.h"
#include "support/files.h"
#include "train/pictures/picture.h"
#include "vision/track/detect_stage.h"

namespace facekit::test {
namespace {

/// In the largest Solvay picture, the clearest first.
constexpr auto kPeople = std::to_array<Box>(
    {{846, 585, 52, 66},  {1900, 788, 59, 76}, {1031, 690, 54, 70}, {1743, 764, 59, 77}, {1220, 684, 53, 71},
     {1193, 570, 48, 64}, {1479, 571, 53, 69}, {1631, 711, 56, 69}, {673, 773, 54, 70},  {405, 519, 53, 68},
     {183, 706, 54, 72},  {569, 704, 56, 75},  {1757, 502, 50, 65}, {1819, 712, 59, 78}, {562, 567, 48, 64},
     {373, 728, 53, 70},  {1647, 572, 50, 62}, {1156, 759, 63, 80}, {1836, 573, 52, 66}, {790, 704, 60, 74},
     {457, 780, 59, 83},  {671, 616, 51, 70},  {247, 774, 58, 74},  {1365, 760, 61, 78}, {1334, 581, 52, 69},
     {904, 779, 63, 81},  {1415, 702, 53, 72}, {1018, 601, 61, 81}, {1514, 758, 60, 80}});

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
  const Box& face = kPeople.at(person % kPeople.size());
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
