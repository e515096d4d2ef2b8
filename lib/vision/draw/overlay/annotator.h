#pragma once

#include "base/face.h"
#include "vision/draw/canvas.h"
#include "vision/draw/overlay/lettering.h"

namespace facekit {

struct AnnotatorSettings {
  bool labels = true;
  bool landmarks = false;
  bool markings = true;
};

/// Draws each face's box in its track's colour, with a caption, and the zones and lines with their counts.
class Annotator {
 public:
  void draw(const ImageView& image, const FrameFaces& frame, const AnnotatorSettings& settings);

 private:
  void draw_marking(const Canvas& canvas, const Marking& marking, const FrameFaces& frame);
  /// `taken` holds what a caption should not hide, and gains the caption.
  void draw_caption(const Canvas& canvas, const Face& face, Rgb colour, bool tracked, Size frame,
                    std::vector<Box>& taken);

  Lettering lettering_;
};

}  // namespace facekit
