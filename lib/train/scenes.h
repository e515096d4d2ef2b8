#pragma once

#include <filesystem>

#include "vision/detect/detector.h"

namespace facekit {

/// A picture with every face in it marked, for training a detector.
struct Scene {
  struct Mark {
    Box box;               ///< empty if only landmarks are known
    bool ignored = false;  ///< neither a face to learn nor background
    std::optional<Landmarks> landmarks;
  };

  /// Whether a window there shows no marked object, or too little of one to count.
  bool is_background(const Box& box) const;
  ImageView view() const { return {.channels = {grey.channel()}, .size = grey.size()}; }

  std::filesystem::path file;
  std::vector<Mark> marks;
  Plane grey;
};

/// JSON Lines: `{"file", "faces": [{"box": [x, y, width, height], "ignore", "landmarks"}]}`, or
/// `{"file", "landmarks"}` for a picture of one face, or the records of `facekit images`. The pictures are
/// not read.
std::vector<Scene> read_scene_list(const std::filesystem::path& path);

/// Marks each eye that is large enough to learn from, in the place of the faces.
void mark_eyes(Scene& scene, Size window);

}  // namespace facekit
