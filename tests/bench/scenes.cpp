// Writes raw I420 video of faces that sway on a plain ground to standard output.
// Usage: bench-scenes WIDTH HEIGHT FACES FRAMES
#include <cstdio>
#include <string>

#include "support/scene.h"

int main(int argc, char** argv) {
  using namespace facekit;
  if (argc != 5) {
    return 2;
  }
  const Size size{std::stoi(argv[1]), std::stoi(argv[2])};
  const Box all = Box::of(size);
  test::Scene scene(size);
  for (int frame = 0; frame < std::stoi(argv[4]); ++frame) {
    scene.clear();
    for (int face = 0; face < std::stoi(argv[3]); ++face) {
      const auto [row, column] = std::div(face * 37 % 104, 13);
      const float sway = 0.2F * std::sin(static_cast<float>(frame) / 8 + static_cast<float>(face));
      scene.place(face,
                  {(static_cast<float>(column) + 0.5F + sway) * all.width / 13,
                   (static_cast<float>(row) + 0.5F) * all.height / 8},
                  all.height / 14);
    }
    for (const Plane& plane : scene.image().planes) {
      std::fwrite(plane.row(0), 1, plane.count(), stdout);
    }
  }
}
