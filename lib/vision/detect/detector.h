#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/detection.h"
#include "base/face.h"
#include "base/grid.h"
#include "base/image/image.h"

namespace facekit {

struct Search {
  float min_size = 16;
  float min_score = 0.5F;
  const Grid* where = nullptr;  ///< the cells that matter, or all; a detector may look further
  std::span<const Box> known;   ///< faces that need not be found again
  bool thorough = false;        ///< a miss costs more than time
  const Grid* where_small =
      nullptr;  ///< beside `where`, stands in for it for the smallest faces, which cost the most
  std::vector<Detection>* hints = nullptr;  ///< gains what looked like a face at first sight, best first
};

/// One way of finding faces, with the working memory of one stream.
class Detector {
 public:
  virtual ~Detector() = default;
  /// Best first.
  virtual std::vector<Detection> scan(const ImageView& image, const Search& search) = 0;
  /// The face at about `expected`, whatever its score. Far cheaper than a scan.
  virtual Detection follow(const ImageView& image, const Box& expected) = 0;
  /// The least score of what redaction hides. Empty for a detector that misses too much to redact by.
  virtual std::optional<float> suspicion() const { return std::nullopt; }
};

enum class Method { kNetwork, kHaar, kMct, kHaarSvm };

struct DetectorChoice {
  Method method = Method::kNetwork;
  std::string model;  ///< empty for the method's shipped one
  bool verify = false;
  std::string verifier;     ///< empty for the shipped one
  float haar_step = 1.25F;  ///< from one window size to the next

  bool operator==(const DetectorChoice&) const = default;
};

std::unique_ptr<Detector> make_detector(const DetectorChoice& choice);

/// Whether two boxes are most likely of one face.
bool same_face(const Box& a, const Box& b);

/// Gives smaller boxes that height.
void enlarge_to(float min_size, std::vector<Detection>& detections);

/// Sorts by score, and drops repeats of a better detection and of the known faces.
void suppress_non_maxima(std::vector<Detection>& detections, std::span<const Box> known = {});

}  // namespace facekit
