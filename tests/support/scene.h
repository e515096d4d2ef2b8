#pragma once

#include <random>

#include "base/image/image.h"

namespace facekit::test {

/// A plain picture on which faces from the Solvay photograph are placed.
class Scene {
 public:
  explicit Scene(Size size);

  void clear();
  /// `person` counts from 0; `height` is the face's.
  Scene& place(int person, Point centre, float height);
  ImageView view() const { return image_.view(); }
  const Image& image() const { return image_; }

 private:
  Image image_;
};

/// The Solvay photograph at one of its sizes.
const Image& solvay_image(int width);

Image random_image(Size size, std::mt19937& random);

}  // namespace facekit::test
