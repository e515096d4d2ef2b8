#pragma once

#include <gst/check/gstharness.h>

#include <map>

#include "base/image/image.h"
#include "gst/base/bytes.h"
#include "gst/base/findings.h"
#include "support/pipeline.h"

namespace facekit::test {

using Buffer = gst::OwnedMini<GstBuffer>;

/// One frame of raw video, and its caps.
struct Still {
  /// `description` is a launch line that gives raw video.
  explicit Still(const std::string& description);
  /// In grey. The width is a multiple of 4.
  explicit Still(const Image& image);
  /// A copy that shares the pixels, with the timestamp of that frame at 25 fps.
  Buffer frame(int index = 0) const;

  std::string caps;
  GstVideoInfo info{};
  Buffer buffer;
};

/// The Solvay photograph in I420.
const Still& photograph(int width = 1024);
/// Those that were asked for so far, by width.
std::map<int, Still>& photographs();

/// A GstHarness around a launch line, with a bus.
class Harness {
 public:
  Harness(const std::string& description, const std::string& caps);
  ~Harness();
  Harness(const Harness&) = delete;
  Harness& operator=(const Harness&) = delete;

  GstHarness* get() const { return harness_; }
  GstElement* element(const char* name) const;
  /// What comes out, or null.
  Buffer push(Buffer buffer) const;
  Buffer pull() const { return Buffer(gst_harness_try_pull(harness_)); }
  /// The first error posted since the last call, or nothing.
  std::string error() const { return first(GST_MESSAGE_ERROR); }
  std::string warning() const { return first(GST_MESSAGE_WARNING); }

 private:
  std::string first(GstMessageType type) const;

  GstHarness* harness_;
  gst::Owned<GstBus> bus_{gst_bus_new()};
};

/// The faces on a buffer; throws if nobody looked.
const std::vector<Face>& faces_on(const Buffer& buffer);
inline std::string bytes_of(const Buffer& buffer) { return gst::bytes_in(buffer.get()); }

}  // namespace facekit::test
