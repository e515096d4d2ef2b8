#pragma once

#include "base/image/image.h"

namespace facekit {

struct Rgb {
  int red = 0;
  int green = 0;
  int blue = 0;
};

/// Paints on pixels of any format. Positions are in the picture that the view describes, so what is
/// painted stands upright when the picture is shown.
class Canvas {
 public:
  /// The view's pixels must be writable.
  explicit Canvas(const ImageView& view) : view_(view) {}

  void fill(const Box& box, Rgb colour, float opacity = 1) const;
  void outline(const Box& box, float line, Rgb colour) const;
  void line(Point from, Point to, float width, Rgb colour) const;
  /// `mask` gives the opacity, and is stretched over `box`.
  void stamp(const Plane& mask, const Box& box, Rgb colour) const;

 private:
  template <class Opacity>
  void paint(const Box& box, Rgb colour, const Opacity& opacity) const;

  ImageView view_;
};

/// The samples of a channel that a box of stored pixels covers.
struct SampleRange {
  SampleRange(const Channel& channel, const Box& stored);

  int left;
  int top;
  int right;
  int bottom;
};

}  // namespace facekit
