#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/detection.h"
#include "base/image/orientation.h"
#include "base/time.h"

namespace facekit {

struct Look;
struct Stats;

using FaceId = std::uint64_t;

/// The most faces that one frame reports; the best-scoring ones are kept.
constexpr std::size_t kMaxFaces = 2000;
/// Open ones, with those that are still unreported.
constexpr std::size_t kMaxTracks = 2 * kMaxFaces;
constexpr const char* kOverfull = "there are more faces than the limit of 2000 a frame and 4000 open tracks";

/// The attribute that a gallery gives, and its label for everyone who is not enrolled.
constexpr const char* kIdentity = "identity";
constexpr const char* kUnknownLabel = "unknown";

struct Attribute {
  std::string name;
  std::string label;
  float confidence = 0;
  std::optional<float> value;
  bool live = false;       ///< of the moment, like a smile, rather than settled along the track
  bool confirmed = false;  ///< the face is fit to judge, and its latest look alone gives this label too
};

/// Degrees. Positive yaw turns the nose to the image's right, pitch up, and roll clockwise.
struct Pose {
  float yaw = 0;
  float pitch = 0;
  float roll = 0;
};

struct ZoneStay {
  std::string name;
  Time dwell{};  ///< in total, over the track so far
  bool inside = false;
};

/// A track's passage over a line.
struct Crossing {
  std::string name;
  bool inward = false;
  Time dwell{};  ///< the track's age at that moment

  bool operator==(const Crossing&) const = default;
};

/// A zone or a line, as it lies in the analysed frame.
struct Marking {
  enum Kind { kZone, kExclusion, kLine };

  Kind kind = kZone;
  std::string name;
  std::vector<Point> points;
  std::uint64_t inward = 0;  ///< a line's crossings so far
  std::uint64_t outward = 0;
};

/// Tells one run of one stream from all others; 0 where there is no stream.
using RunId = std::uint64_t;

/// Long descriptors are counts or levels, which bytes hold in a quarter of the memory.
using Values = std::variant<std::vector<float>, std::vector<std::uint8_t>>;

/// One descriptor's vector for one look at a face.
struct Feature {
  std::string name;
  std::string key;  ///< equal only for descriptors that compute the same thing
  Values values;
};

using Features = std::vector<std::shared_ptr<const Feature>>;

struct Face {
  FaceId id = 0;
  Box box;  ///< may reach outside the frame
  float score = 0;
  std::optional<Landmarks> landmarks;
  std::optional<float> quality;
  std::optional<Pose> pose;
  std::optional<Time> dwell;  ///< since the track began
  std::vector<ZoneStay> zones;
  std::shared_ptr<const Look> look;  ///< perhaps of an earlier frame; null while the face is too poor
  Features features;                 ///< of `look`; a costly one may be of an earlier look
  std::vector<Attribute> attributes;
  std::string snapshot;             ///< the path of its track's picture
  std::vector<Crossing> crossings;  ///< those of the last few seconds, so that a dropped frame loses none
  std::optional<bool> usable;       ///< whether this view is fit to classify

  /// For choosing a track's best frame.
  float merit() const { return quality.value_or(score); }
};

/// What is known of one frame. Positions are pixels of the upright frame that was analysed.
struct FrameFaces {
  Size size;
  Time time{};  ///< rises from frame to frame, whatever the timestamps do
  std::vector<Face> faces;
  std::vector<FaceId> open;  ///< ascending: the tracks that have not ended, in view or not
  bool late = false;         ///< the stream is behind the clock, so stages do the least they can
  bool exhaustive =
      false;  ///< the whole frame was scanned, down to the smallest faces and in every likely direction
  std::vector<Detection> suspects;  ///< of such a scan: all that might be a face, in any zone
  bool overfull = false;            ///< there are more faces or tracks than the limits, so some are left out
  bool replayed = false;            ///< the faces come from records, and not from this picture
  bool aligned = false;
  bool described = false;
  std::shared_ptr<Stats> stats;
  RunId run = 0;
  Orientation turn = Orientation::kIdentity;  ///< what the first stage found that its picture needs
  std::shared_ptr<const std::vector<Marking>> markings;
};

}  // namespace facekit
