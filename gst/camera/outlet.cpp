#include "gst/camera/outlet.h"

#include <turbojpeg.h>

#include "gst/base/bytes.h"
#include "gst/base/frame.h"
#include "gst/base/outage.h"
#include "gst/base/pipelines.h"
#include "gst/base/plain.h"
#include "io/recording/libav.h"

namespace facekit::gst {
namespace {

constexpr Time kGapInterval = std::chrono::milliseconds(500);

/// HTTP says nothing of a picture's size, which may change at any time. Null if it is no JPEG.
OwnedMini<GstCaps> jpeg_caps(GstBuffer* picture) {
  GstMapInfo bytes;
  gst_buffer_map(picture, &bytes, GST_MAP_READ);
  const Handle<void, tjDestroy> decoder(tjInitDecompress());
  int width = 0;
  int height = 0;
  int unused = 0;
  tjDecompressHeader3(decoder.get(), bytes.data, bytes.size, &width, &height, &unused, &unused);
  gst_buffer_unmap(picture, &bytes);
  return OwnedMini<GstCaps>(width <= 0
                                ? nullptr
                                : gst_caps_new_simple("image/jpeg", "width", G_TYPE_INT, width, "height",
                                                      G_TYPE_INT, height, "framerate", GST_TYPE_FRACTION, 0,
                                                      1, "parsed", G_TYPE_BOOLEAN, TRUE, nullptr));
}

}  // namespace

Outlet::Outlet(GstElement* element, Owned<GstPad> pad, bool dated) : pad_(std::move(pad)), dated_(dated) {
  if (pad_) {
    start_stream(element, pad_.get());
  }
}

void Outlet::send(GstEvent* event) const {
  pad_ ? void(gst_pad_push_event(pad_.get(), event)) : gst_event_unref(event);
}

void Outlet::interrupt() {
  if (std::exchange(flowing_, false)) {
    send(new_outage_event());
    send(gst_event_new_gap(timeline_.end().count(), 1));  // a parser holds other events back until one
  }
}

void Outlet::idle(Time time) {
  if (!flowing_ && has_segment_ && time - timeline_.end() >= kGapInterval) {
    send(gst_event_new_gap(timeline_.end().count(), (time - timeline_.end()).count()));
    timeline_.skip_to(time);
  }
}

void Outlet::push_silence(Time time) {
  constexpr Time kSample = std::chrono::microseconds(125);
  constexpr guint8 kQuiet = 0xD5;
  if (!pad_ || GST_PAD_IS_EOS(pad_.get())) {
    return;
  }
  const OwnedMini<GstCaps> caps(gst_caps_from_string("audio/x-alaw, rate=8000, channels=1"));
  if (!flowing_ && gst_pad_peer_query_accept_caps(pad_.get(), caps.get()) == FALSE) {
    send(gst_event_new_eos());
    return;
  }
  silence_ = flowing_ ? silence_ : time;
  const gsize count = std::max<Time::rep>(1, (time + kGapInterval / 4 - silence_) / kSample);
  const OwnedMini<GstBuffer> buffer(gst_buffer_new_allocate(nullptr, count, nullptr));
  gst_buffer_memset(buffer.get(), 0, kQuiet, count);
  const Time start = std::exchange(silence_, silence_ + static_cast<Time::rep>(count) * kSample);
  push(OwnedMini<GstSample>(gst_sample_new(buffer.get(), caps.get(), nullptr, nullptr)).get(), start);
}

bool Outlet::describe(GstSample* sample) {
  GstBuffer* buffer = gst_sample_get_buffer(sample);
  GstCaps* stated = gst_sample_get_caps(sample);
  const bool h264 = is_of(stated, "video/x-h264");
  const bool predicted = h264 || is_of(stated, "video/x-h265");
  OwnedMini<GstCaps> caps =
      is_of(stated, "image/jpeg") ? jpeg_caps(buffer) : OwnedMini<GstCaps>(gst_caps_ref(stated));
  if (!caps || (!flowing_ && predicted &&
                (GST_BUFFER_FLAG_IS_SET(buffer, GST_BUFFER_FLAG_DELTA_UNIT) ||
                 gst_structure_has_field(gst_caps_get_structure(stated, 0), "width") == FALSE))) {
    return false;
  }
  if (!flowing_) {
    timeline_.restart(
        predicted ? av::reordering(h264 ? TrackFormat::kH264 : TrackFormat::kH265, bytes_in(buffer)) : 0);
  }
  if (!caps_ || (caps != caps_ && gst_caps_is_strictly_equal(caps.get(), caps_.get()) == FALSE)) {
    send(gst_event_new_caps(caps.get()));
  }
  caps_ = std::move(caps);
  if (!std::exchange(has_segment_, true)) {
    send(whole_segment());
  }
  return true;
}

GstFlowReturn Outlet::push(GstSample* sample, Time arrival) {
  if (!describe(sample)) {
    return GST_FLOW_OK;
  }
  GstBuffer* buffer = gst_buffer_copy(gst_sample_get_buffer(sample));
  std::optional<Time> stated;
  while (auto* meta = gst_buffer_get_reference_timestamp_meta(buffer, nullptr)) {
    stated = dated_ ? stated.value_or(Time(meta->timestamp)) : stated;
    gst_buffer_remove_meta(buffer, &meta->parent);
  }
  // RTP's times are far from 0, and HTTP has none.
  const bool stamped = GST_BUFFER_PTS_IS_VALID(buffer) && GST_BUFFER_PTS(buffer) > GST_SECOND;
  const auto [pts, dts, date] = timeline_.place(stamped ? Time(GST_BUFFER_PTS(buffer)) : arrival, arrival,
                                                stated > Time{} ? stated : std::nullopt);
  GST_BUFFER_PTS(buffer) = pts.count();
  GST_BUFFER_DTS(buffer) = dts.count();
  GST_BUFFER_DURATION(buffer) = timeline_.interval().count();
  std::exchange(flowing_, true) ? GST_BUFFER_FLAG_UNSET(buffer, GST_BUFFER_FLAG_DISCONT)
                                : GST_BUFFER_FLAG_SET(buffer, GST_BUFFER_FLAG_DISCONT);
  if (date) {
    gst_buffer_add_reference_timestamp_meta(buffer, ntp_reference().get(), date->count(),
                                            GST_CLOCK_TIME_NONE);
  }
  return gst_pad_push(pad_.get(), buffer);
}

}  // namespace facekit::gst
