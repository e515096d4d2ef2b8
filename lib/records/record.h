#pragma once

#include <chrono>

#include "base/face.h"

// What the encoders write. docs/records.md describes each field.
namespace facekit {

using UtcTime = std::chrono::sys_time<Time>;

/// Which frame a record is about.
struct Stamp {
  std::optional<std::uint64_t> frame;
  std::optional<Time> pts;
  std::optional<Time> running_time;
  std::optional<UtcTime> utc;
  bool camera_clock = false;
  Size size;
  RunId run = 0;
};

/// Positions are pixels of the frame that the stamp describes.
struct FrameRecord {
  Stamp stamp;
  std::vector<Face> faces;
  std::vector<FaceId> open;
};

struct TimedCrossing : Crossing {
  Stamp stamp;  ///< its times alone
};

/// A track, summed up so far.
struct Visit {
  FaceId id = 0;
  Stamp first;
  Stamp last;
  Time duration{};
  std::uint64_t frames = 0;
  std::vector<ZoneStay> zones;
  std::vector<Attribute> attributes;
  Stamp best;
  Face best_face;  ///< without chips and vectors
  std::string snapshot;
  std::vector<TimedCrossing> crossings;  ///< in order
  std::optional<bool> usable;            ///< whether any view was fit to classify
};

struct TrackRecord {
  enum Type { kStart, kEnd };

  Type type = kStart;
  Stamp stamp;
  Visit visit;
};

/// The faces as they lie in a frame of `size` that `map` takes the analysed frame into. Those that
/// fall outside it are left out.
std::vector<Face> placed(const std::vector<Face>& faces, const Affine& map, Size size);

/// Drops the user name and password of a URI.
std::string without_credentials(std::string source);

/// The same for each URI in a message, where a space ends it.
std::string without_credentials_in(std::string message);

RunId new_run();
/// Sixteen hexadecimal digits.
std::string run_name(RunId run);

/// As in 2027-01-01T10:00:00.480Z.
std::string iso_time(UtcTime time);

}  // namespace facekit
