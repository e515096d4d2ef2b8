#include "gst/base/frame.h"

namespace facekit::gst {
namespace {

std::optional<Time> known(GstClockTime time) {
  return time <= G_MAXINT64 ? std::optional(Time(time)) : std::nullopt;
}

std::optional<UtcTime> camera_time(GstBuffer* buffer) {
  const auto* meta = gst_buffer_get_reference_timestamp_meta(buffer, ntp_reference().get());
  const auto time = meta != nullptr ? known(meta->timestamp) : std::nullopt;
  // A camera that has never been set counts from its start, which is no date.
  return time && *time > kNtpToUnix ? std::optional(UtcTime(*time - kNtpToUnix)) : std::nullopt;
}

std::optional<Time> convert(const GstSegment& segment, decltype(&gst_segment_to_running_time) conversion,
                            GstBuffer* buffer) {
  return segment.format == GST_FORMAT_TIME
             ? known(conversion(&segment, GST_FORMAT_TIME, GST_BUFFER_PTS(buffer)))
             : std::nullopt;
}

Size size_of(const Box& box) { return {static_cast<int>(box.width), static_cast<int>(box.height)}; }

}  // namespace

OwnedMini<GstCaps> ntp_reference() {
  static GstStaticCaps ntp = GST_STATIC_CAPS("timestamp/x-ntp");
  return OwnedMini<GstCaps>(gst_static_caps_get(&ntp));
}

Findings Frame::blank_findings(std::optional<Orientation> orientation) const {
  const GstVideoInfo& info = stream_.info;
  Findings findings{.size = stored_size(info, buffer_)};
  const Box visible = findings.visible(buffer_);
  const float aspect =
      info.par_n > 0 && info.par_d > 0 ? static_cast<float>(info.par_n) / static_cast<float>(info.par_d) : 1;
  const Framing upright =
      Framing{size_of(visible), Affine::shift({visible.x, visible.y})}.with_square_pixels(aspect).turned(
          orientation.value_or(stream_.orientation));
  findings.map = upright.map;
  findings.frame = std::make_shared<const FrameFaces>(FrameFaces{.size = upright.size});
  return findings;
}

ImageView Frame::stored_pixels(GstMapFlags access) {
  return (pixels_ ? *pixels_ : pixels_.emplace(stream_.info, buffer_, access)).view();
}

ImageView Frame::image(const Findings& findings, GstMapFlags access) {
  const ImageView all = stored_pixels(access);
  return restricted(all, intersection(findings.visible(buffer_), Box::of(all.size)))
      .through(findings.map, findings.frame->size);
}

void Frame::update(Findings findings, FrameFaces faces) {
  findings.frame = std::make_shared<const FrameFaces>(std::move(faces));
  attach(buffer_, std::move(findings));
}

std::optional<Time> Frame::running_time() const {
  return convert(stream_.segment, gst_segment_to_running_time, buffer_);
}

std::optional<Time> Frame::stream_time() const {
  return convert(stream_.segment, gst_segment_to_stream_time, buffer_);
}

std::optional<Time> Frame::age() const {
  const auto due = stream_.latency ? running_time() : std::nullopt;
  const auto now = due ? known(gst_element_get_current_running_time(element_)) : std::nullopt;
  return now ? std::optional(*now - *due) : std::nullopt;
}

Time Frame::interval() const {
  const GstVideoInfo& info = stream_.info;
  if (info.fps_n > 0 && info.fps_d > 0) {
    return Time(gst_util_uint64_scale_int(GST_SECOND, info.fps_d, info.fps_n));
  }
  const Time duration = known(GST_BUFFER_DURATION(buffer_)).value_or(Time{});
  return duration > Time{} ? duration : std::chrono::milliseconds(40);
}

Stamp Frame::stamp() const {
  const auto camera = camera_time(buffer_);
  const Findings whole{.size = stored_size(stream_.info, buffer_)};
  return {.frame = stream_.frames,
          .pts = known(GST_BUFFER_PTS(buffer_)),
          .running_time = running_time(),
          .utc = camera ? *camera : UtcTime(std::chrono::system_clock::now()) - age().value_or(Time{}),
          .camera_clock = camera.has_value(),
          .size = size_of(whole.visible(buffer_))};
}

FrameRecord Frame::record(const Findings& findings) const {
  Stamp now = stamp();
  now.run = findings.frame->run;
  return {now, placed(findings.frame->faces, findings.to_visible(buffer_), now.size), findings.frame->open};
}

}  // namespace facekit::gst
