#pragma once

#include "infer/opencv_module.h"
#include "vision/detect/detector.h"

namespace facekit {

/// A detector made of a DetectFunction, which can only search a whole picture. It cuts out and scales what
/// needs searching, and follows a face by searching a small patch.
class PictureDetector : public Detector {
 public:
  struct Sight {
    float window;          ///< the function sees faces of this many pixels and more,
    float reach = 1e4F;    ///< up to this many times that
    bool shrunken = true;  ///< the frame is scanned at the size where the smallest face fills the window
  };

  PictureDetector(DetectFunction detect, Sight sight) : detect_(std::move(detect)), sight_(sight) {}
  std::vector<Detection> scan(const ImageView& image, const Search& search) override;
  Detection follow(const ImageView& image, const Box& expected) override;

 private:
  /// `pixel` is the size of one of the picture's pixels in the frame.
  std::vector<Detection> search_area(const ImageView& image, const Box& area, float pixel, float least,
                                     float most, float min_score);
  /// Adds the faces from that height on, at as many scales as that takes.
  void search_sizes(const ImageView& image, const Box& area, float least, float min_score,
                    std::vector<Detection>& found);

  DetectFunction detect_;
  Sight sight_;
  Image picture_;
};

}  // namespace facekit
