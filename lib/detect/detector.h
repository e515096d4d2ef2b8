#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/grid.h"
#include "image/image.h"

namespace facekit {

/// The most faces that one frame reports; the best-scoring ones are kept.
constexpr std::size_t kMaxFaces = 2000;
constexpr const char* kOverfull = "there are more faces than the limit of 2000 a frame and 4000 open tracks";

struct Detection {
  Box box;
  float score = 0;
  std::optional<Landmarks> landmarks;
  float doubt = 0;  ///< what a scan held against it that following it would not, in logits
};

struct Search {
  float min_size = 16;
  float min_score = 0.5F;
  const Grid* where = nullptr;  ///< the cells that matter, or all; a detector may look further
  std::span<const Box> known;   ///< faces that need not be found again
  bool thorough = false;        ///< a miss costs more than time
};

/// One way of finding faces, with the working memory of one stream.
class Detector {
 public:
  virtual ~Detector() = default;
  /// Best first.
  virtual std::vector<Detection> scan(const ImageView& image, const Search& search) = 0;
  /// The face at about `expected`, whatever its score. Far cheaper than a scan.
  virtual Detection follow(const ImageView& image, const Box& expected) = 0;
};

enum class Method { kNetwork, kHaar, kMct };

struct DetectorChoice {
  Method method = Method::kNetwork;
  std::string model;  ///< empty for the method's shipped one
  bool verify = false;
  std::string verifier;     ///< empty for the shipped one
  float haar_step = 1.25F;  ///< from one window size to the next

  bool operator==(const DetectorChoice&) const = default;
};

/// The score of a face on which that many of a Haar cascade's windows agree. The usual four make 0.73.
inline float haar_score(float windows) { return windows / (windows + 1.5F); }

std::unique_ptr<Detector> make_detector(const DetectorChoice& choice);

/// Whether two boxes are most likely of one face.
bool same_face(const Box& a, const Box& b);

/// Gives smaller boxes that height.
void enlarge_to(float min_size, std::vector<Detection>& detections);

/// Sorts by score, and drops repeats of a better detection and of the known faces.
void keep_distinct(std::vector<Detection>& detections, std::span<const Box> known = {});

}  // namespace facekit
