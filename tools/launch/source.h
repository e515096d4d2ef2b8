#pragma once

#include <string>

#include "gst/base/owned.h"

namespace facekit::cli {

/// Whatever a user may name as a source: a camera, a URI, a device, a video, a picture, or nothing for the
/// demo.
class Source {
 public:
  /// Throws an Error for one that cannot be used.
  explicit Source(std::string name);

  /// The start of a line, up to raw video.
  const std::string& line() const { return line_; }
  /// Whether it gives a video as fast as that is taken.
  bool is_recorded() const { return recorded_; }
  /// Call it once on the pipeline. Any sound goes to `recorder`, a facerecordsink, unless that is null.
  void prepare(GstElement* pipeline, GstElement* recorder) const;

 private:
  enum Kind { kPlain, kCamera, kUri, kPicture };

  void use_uri(const std::string& uri, bool live);

  std::string name_;
  Kind kind_ = kPlain;
  bool recorded_ = false;
  std::string line_;
};

}  // namespace facekit::cli
