#include "support/portraits.h"

#include "base/text.h"
#include "vision/draw/canvas.h"

namespace facekit::test {

Image portrait(int person, int variant, bool banded) {
  Scene scene({128, 128});
  const float height = 62 + 3 * static_cast<float>(variant % 5);
  const Point centre{60 + static_cast<float>(variant % 7), 64};
  scene.place(person, centre, height);
  if (banded) {
    Canvas(scene.view())
        .fill(Box::around(centre - Point{0, 0.34F * height}, height, 0.2F * height), {10, 10, 10});
  }
  return scene.image();
}

std::string as_pgm(const Image& image) {
  const Plane& luma = image.planes[0];
  return joined({"P5", std::to_string(luma.size().width), std::to_string(luma.size().height), "255\n"}, " ")
      .append(reinterpret_cast<const char*>(luma.row(0)), luma.count());
}

Portraits::Portraits(int people, int variants) {
  std::string table = "file,band,person,age\n";
  for (int i = 0; i < people * variants; ++i) {
    const std::string band = i % 2 == 0 ? "banded" : "plain";
    const std::string file = band + "/" + std::to_string(i) + ".pgm";
    write(file, as_pgm(portrait(i / variants, i, i % 2 == 0)));
    table += joined({file, band, std::to_string(i / variants), std::to_string(8 + 5 * (i / variants))}, ",") +
             "\n";
  }
  write("labels.csv", table);
}

}  // namespace facekit::test
