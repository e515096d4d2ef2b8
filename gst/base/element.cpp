#include "gst/base/element.h"

#include <utility>

namespace facekit::gst {
namespace {

/// Before GStreamer 1.24, an element that obeys the orientation tag still passes it on.
bool turned_upstream(GstPad* sink) {
  const Owned<GstPad> peer(gst_pad_get_peer(sink));
  const Owned<GstObject> owner(peer ? gst_object_get_parent(GST_OBJECT(peer.get())) : nullptr);
  if (owner && GST_IS_PAD(owner.get())) {  // the inside of a bin's ghost pad
    return turned_upstream(GST_PAD(owner.get()));
  }
  if (peer && GST_IS_GHOST_PAD(peer.get())) {
    return turned_upstream(
        GST_PAD(Owned<GstProxyPad>(gst_proxy_pad_get_internal(GST_PROXY_PAD(peer.get()))).get()));
  }
  auto direction = GST_VIDEO_ORIENTATION_IDENTITY;
  if (owner && GST_IS_VIDEO_DIRECTION(owner.get())) {
    g_object_get(owner.get(), "video-direction", &direction, nullptr);
  }
  const Owned<GstPad> next(owner ? gst_element_get_static_pad(GST_ELEMENT(owner.get()), "sink") : nullptr);
  return direction == GST_VIDEO_ORIENTATION_AUTO || (next && turned_upstream(next.get()));
}

/// As at a seek with no flush, a loop or the next file of a list; running time goes on smoothly there.
bool jumps(const GstSegment& from, const GstSegment& to) {
  const auto lead = [](const GstSegment& segment) {
    return static_cast<Time::rep>(segment.time - segment.base);
  };
  return from.format == GST_FORMAT_TIME && std::abs(seconds(Time(lead(to)) - Time(lead(from)))) > 0.1F;
}

std::optional<Time> upstream_latency(GstPad* sink) {
  const OwnedMini<GstQuery> query(gst_query_new_latency());
  gboolean live = FALSE;
  GstClockTime latency = 0;
  if (gst_pad_peer_query(sink, query.get()) != FALSE) {
    gst_query_parse_latency(query.get(), &live, &latency, nullptr);
  }
  return live != FALSE ? std::optional(Time(latency)) : std::nullopt;
}

}  // namespace

void Element::set_property(std::size_t index, const GValue* value) {
  const std::scoped_lock lock(mutex_);
  type_.properties.all[index].set(settings_, value);
  settings_stale_ = true;
}

void Element::get_property(std::size_t index, GValue* value) const {
  const std::scoped_lock lock(mutex_);
  type_.properties.all[index].get(settings_, host_, value);
}

void Element::configure() {
  std::unique_lock lock(mutex_);
  const std::any settings = settings_;
  settings_stale_ = false;
  lock.unlock();
  type_.info.implementation.configure(*processor_, settings, stream_.downstream);
  const Needs needs = processor_->needs();
  lock.lock();
  const bool changed =
      needs.descriptors != own_needs_.descriptors || needs.exhaustive != own_needs_.exhaustive;
  own_needs_ = needs;
  lock.unlock();
  if (changed) {
    gst_pad_push_event(sink_, gst_event_new_reconfigure());
  }
}

bool Element::start() {
  stream_ = {};
  gst_video_info_init(&stream_.info);
  position_ = GST_CLOCK_TIME_NONE;
  needs_stale_ = latency_stale_ = true;
  const bool started = host_.guarded([&] {
    processor_ = type_.info.implementation.make(host_);
    configure();
  });
  if (!started) {
    processor_.reset();
  }
  return started;
}

void Element::interrupt() {
  if (processor_) {
    host_.guarded([&] { processor_->interrupt(); });
  }
}

bool Element::stop() {
  interrupt();
  processor_.reset();
  asked_ = false;
  const std::scoped_lock lock(mutex_);
  own_needs_ = {};
  return true;
}

bool Element::set_caps(const GstCaps* caps) {
  gst_video_info_init(&stream_.info);
  return gst_structure_has_name(gst_caps_get_structure(caps, 0), "video/x-raw") == FALSE ||
         (gst_video_info_from_caps(&stream_.info, caps) != FALSE &&
          host_.guarded([&] { require_within_limit({stream_.info.width, stream_.info.height}); }));
}

void Element::before_event(GstEvent* event) {
  switch (GST_EVENT_TYPE(event)) {
    case GST_EVENT_STREAM_START:
      stream_.orientation = GST_VIDEO_ORIENTATION_IDENTITY;
      latency_stale_ = true;
      break;
    case GST_EVENT_TAG: {
      GstTagList* tags = nullptr;
      gst_event_parse_tag(event, &tags);
      if (gst_video_orientation_from_tag(tags, &stream_.orientation) != FALSE && turned_upstream(sink_)) {
        stream_.orientation = GST_VIDEO_ORIENTATION_IDENTITY;
      }
      break;
    }
    case GST_EVENT_SEGMENT: {
      const GstSegment earlier = stream_.segment;
      gst_event_copy_segment(event, &stream_.segment);
      position_ = GST_CLOCK_TIME_NONE;
      if (jumps(earlier, stream_.segment)) {
        interrupt();
      }
      break;
    }
    case GST_EVENT_FLUSH_STOP:
      interrupt();
      break;
    case GST_EVENT_EOS:
      interrupt();
      if (processor_) {
        host_.guarded([&] { push_output(position_, 10 * GST_MSECOND); });
      }
      break;
    default:
      break;
  }
}

bool Element::answer(GstQuery* query) {
  bool asked = false;
  host_.guarded([&] {
    const std::scoped_lock lock(mutex_);
    asked = contribute(query, own_needs_);
  });
  if (asked) {
    asked_ = true;
  }
  return asked;
}

void Element::prepare() {
  const bool ask = needs_stale_.exchange(false) && type_.info.role == Role::kAnalyse;
  if (ask) {
    stream_.downstream = ask_downstream(source_);
  }
  if (ask || settings_stale_) {
    configure();
  }
  if (latency_stale_.exchange(false)) {
    stream_.latency = upstream_latency(sink_);
  }
  stream_.analysed_upstream = asked_;
}

GstFlowReturn Element::push_output(GstClockTime pts, GstClockTime duration) {
  GstFlowReturn flow = GST_FLOW_OK;
  for (const std::string& bytes : std::exchange(processor_->output, {})) {
    if (flow == GST_FLOW_OK) {
      GstBuffer* buffer = gst_buffer_new_memdup(bytes.data(), bytes.size());
      GST_BUFFER_PTS(buffer) = pts;
      GST_BUFFER_DURATION(buffer) = duration;
      flow = gst_pad_push(source_, buffer);
    }
  }
  return flow;
}

GstFlowReturn Element::process(GstBuffer* buffer) {
  GstFlowReturn flow = GST_FLOW_OK;
  host_.timestamp = GST_BUFFER_PTS(buffer);
  const bool done = host_.guarded([&] {
    prepare();
    const GstClockTime pts = GST_BUFFER_PTS(buffer);
    GstClockTime duration = 0;
    {
      Frame frame(host_.element, stream_, buffer);
      processor_->process(frame);
      duration = frame.interval().count();
    }
    ++stream_.frames;
    position_ = GST_CLOCK_TIME_IS_VALID(pts) ? pts + duration : pts;
    if (!processor_->output.empty()) {
      flow = push_output(pts, duration);
    } else if (type_.info.role == Role::kEncode && GST_CLOCK_TIME_IS_VALID(pts)) {
      // Sinks and muxers would otherwise wait for the next record.
      gst_pad_push_event(source_, gst_event_new_gap(pts, duration));
    }
  });
  return done ? flow : GST_FLOW_ERROR;
}

}  // namespace facekit::gst
