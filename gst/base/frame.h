#pragma once

#include "gst/base/findings.h"
#include "gst/base/needs.h"
#include "gst/base/owned.h"
#include "gst/base/pixels.h"
#include "records/record.h"

namespace facekit::gst {

/// What the base knows of the stream at this buffer.
struct Stream {
  bool is_video() const { return GST_VIDEO_INFO_FORMAT(&info) != GST_VIDEO_FORMAT_UNKNOWN; }

  GstSegment segment{};
  GstVideoInfo info{};
  Orientation orientation = Orientation::kIdentity;  ///< by its tag
  std::uint64_t frames = 0;                          ///< before this one
  std::optional<Time> latency;                       ///< upstream's; empty unless the source is live
  bool analysed_upstream = false;                    ///< an element upstream has asked for needs
  Needs downstream;
};

/// The caps of a reference timestamp that counts from 1900.
OwnedMini<GstCaps> ntp_reference();
constexpr std::chrono::seconds kNtpToUnix(2208988800);

/// One buffer on its way through an element. Pixels are mapped when first asked for.
class Frame {
 public:
  Frame(GstElement* element, const Stream& stream, GstBuffer* buffer)
      : element_(element), stream_(stream), buffer_(buffer) {}

  GstBuffer* buffer() const { return buffer_; }
  const Stream& stream() const { return stream_; }
  const Findings* findings() const { return gst::findings(buffer_); }

  /// Findings with no faces, for a first analysis: of the visible frame, with square pixels, and
  /// turned as `orientation` says, or else the tag.
  Findings blank_findings(std::optional<Orientation> orientation = {}) const;
  /// Whatever a crop meta says. The first call for pixels decides the access.
  ImageView stored_pixels(GstMapFlags access = GST_MAP_READ);
  /// The picture that `findings` are positions in.
  ImageView image(const Findings& findings, GstMapFlags access = GST_MAP_READ);
  /// Attaches new faces in the place of the ones that `findings` hold.
  void update(Findings findings, FrameFaces faces);

  Stamp stamp() const;
  /// The findings in the visible frame.
  FrameRecord record(const Findings& findings) const;
  /// As the stream declares it, or a usual one.
  Time interval() const;
  /// How far the pipeline's clock is past this frame's running time; empty unless the source is live.
  std::optional<Time> age() const;
  std::optional<Time> running_time() const;
  std::optional<Time> stream_time() const;

 private:
  GstElement* element_;
  const Stream& stream_;
  GstBuffer* buffer_;
  std::optional<Pixels> pixels_;
};

}  // namespace facekit::gst
