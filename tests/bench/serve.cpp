// Serves a launch line as an RTSP camera on 127.0.0.1, prints its URI, and stops when its input ends.
#include <iostream>

#include "support/camera.h"

int main(int argc, char** argv) try {
  gst_init(nullptr, nullptr);
  const facekit::test::Camera camera(argc > 1 ? argv[1] : "");
  std::cout << camera.uri() << '\n' << std::flush;
  std::cin.ignore(std::numeric_limits<std::streamsize>::max());
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
