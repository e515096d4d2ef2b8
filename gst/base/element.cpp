#include "gst/base/element.h"

#include <utility>

#include "gst/base/ending.h"
#include "gst/base/outage.h"
#include "gst/base/pipelines.h"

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

/// A sink drops what lies outside the segment, as the ends after a file's last frame would.
GstClockTime within(const GstSegment& segment, GstClockTime pts) {
  if (segment.format != GST_FORMAT_TIME || !GST_CLOCK_TIME_IS_VALID(pts)) {
    return pts;
  }
  return std::max<GstClockTime>(segment.start, std::min<GstClockTime>(pts, segment.stop - 1));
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

void Element::apply(const std::any& settings) {
  type_.info.implementation.configure(*processor_, settings, stream_.downstream);
  applied_ = settings;
  const Needs needs = processor_->needs();
  std::unique_lock lock(mutex_);
  if (std::exchange(own_needs_, needs) != needs) {
    lock.unlock();
    gst_pad_push_event(sink_, gst_event_new_reconfigure());
  }
}

void Element::reapply() {
  std::unique_lock lock(mutex_);
  const std::any wanted = settings_;
  settings_stale_ = false;
  lock.unlock();
  if (host_.guarded([&] { apply(wanted); }, GST_MESSAGE_WARNING)) {
    return;
  }
  // One bad value does not hold up the others that were set with it.
  for (const Property& property : type_.properties.all) {
    if (!property.set || property.same(wanted, applied_)) {
      continue;
    }
    std::any trial = applied_;
    property.copy(wanted, trial);
    try {
      apply(trial);
    } catch (const std::exception&) {
      FACEKIT_LOG("%s keeps its last good value", property.spec->name);
      const std::scoped_lock again(mutex_);
      if (property.same(wanted, settings_)) {
        property.copy(applied_, settings_);
      }
    }
  }
  host_.guarded([&] { apply(std::any(applied_)); }, GST_MESSAGE_WARNING);
}

bool Element::start() {
  stream_ = {};
  gst_video_info_init(&stream_.info);
  position_ = GST_CLOCK_TIME_NONE;
  needs_stale_ = latency_stale_ = true;
  refused_ = false;
  stream_id_.clear();
  const bool started = host_.guarded([&] {
    processor_ = type_.info.implementation.make(host_);
    host_.run = new_run();
    std::unique_lock lock(mutex_);
    const std::any settings = settings_;
    settings_stale_ = false;
    lock.unlock();
    apply(settings);
  });
  if (!started) {
    processor_.reset();
  }
  return started;
}

void Element::interrupt(const char* reason) {
  if (processor_) {
    host_.guarded([&] { processor_->interrupt(reason); });
  }
}

bool Element::stop() {
  interrupt("the element was stopped");
  if (processor_) {
    host_.guarded([&] { processor_->finish(); });
  }
  refused_ = true;
  processor_.reset();
  asked_ = false;
  const std::scoped_lock lock(mutex_);
  own_needs_ = {};
  return true;
}

bool Element::set_caps(const GstCaps* caps) {
  gst_video_info_init(&stream_.info);
  if (!is_of(caps, "video/x-raw")) {
    return true;
  }
  return host_.guarded([&] {
    if (gst_caps_can_intersect(caps, OwnedMini<GstCaps>(video_caps()).get()) == FALSE ||
        gst_video_info_from_caps(&stream_.info, caps) == FALSE) {
      throw unreadable_video(caps);
    }
    require_within_limit({stream_.info.width, stream_.info.height});
  });
}

bool Element::refuses_upstream() {
  const OwnedMini<GstCaps> any(any_video_caps());
  const OwnedMini<GstCaps> all(gst_pad_peer_query_caps(sink_, nullptr));
  const OwnedMini<GstCaps> offered(gst_caps_intersect_full(all.get(), any.get(), GST_CAPS_INTERSECT_FIRST));
  if (gst_caps_is_empty(offered.get()) != FALSE ||
      gst_caps_can_intersect(offered.get(), OwnedMini<GstCaps>(video_caps()).get()) != FALSE) {
    return false;
  }
  if (!refused_.exchange(true)) {
    host_.guarded([&] { throw unreadable_video(offered.get()); });
  }
  return true;
}

void Element::read_orientation(GstEvent* tags) {
  GstTagList* list = nullptr;
  gst_event_parse_tag(tags, &list);
  if (auto method = GST_VIDEO_ORIENTATION_IDENTITY; gst_video_orientation_from_tag(list, &method) != FALSE) {
    stream_.orientation = turned_upstream(sink_) ? Orientation::kIdentity : static_cast<Orientation>(method);
  }
}

void Element::break_off(const char* reason) {
  interrupt(reason);
  if (processor_) {
    host_.guarded([&] { push_output(position_, 10 * GST_MSECOND); });
  }
}

bool Element::end_stream() {
  break_off("the stream ended");
  if (!processor_) {
    return true;
  }
  try {
    processor_->finish();
    if (type_.info.role == Role::kSink) {
      confirm_playing(host_.element);
    }
    return true;
  } catch (const std::exception&) {
    post_last_error(host_.element, current_error());
    return false;
  }
}

OwnedMini<GstEvent> Element::receive(OwnedMini<GstEvent> event) {
  switch (GST_EVENT_TYPE(event.get())) {
    case GST_EVENT_STREAM_START: {
      const gchar* id = nullptr;
      gst_event_parse_stream_start(event.get(), &id);
      if (std::exchange(stream_id_, id) != id) {
        stream_.orientation = Orientation::kIdentity;
        interrupt("another stream began");
      }
      latency_stale_ = true;
      break;
    }
    case GST_EVENT_TAG:
      read_orientation(event.get());
      break;
    case GST_EVENT_SEGMENT: {
      const GstSegment earlier = stream_.segment;
      gst_event_copy_segment(event.get(), &stream_.segment);
      position_ = stream_.segment.format == GST_FORMAT_TIME ? stream_.segment.start : GST_CLOCK_TIME_NONE;
      if (jumps(earlier, stream_.segment)) {
        interrupt("the stream jumped to another position");
      }
      break;
    }
    case GST_EVENT_FLUSH_STOP:
      interrupt("the stream was flushed");
      break;
    case GST_EVENT_SEGMENT_DONE:
      break_off("the segment ended");
      break;
    case GST_EVENT_CUSTOM_DOWNSTREAM:
      if (is_outage(event.get())) {
        break_off("the camera is away");
      }
      break;
    case GST_EVENT_GAP:
      if (processor_) {
        host_.guarded([&] { processor_->idle(); });
      }
      break;
    case GST_EVENT_EOS:
      return end_stream() ? std::move(event) : nullptr;
    default:
      break;
  }
  const bool serialized = has_flag(event.get(), GST_EVENT_TYPE_SERIALIZED);
  return serialized && processor_ ? processor_->filter(std::move(event)) : std::move(event);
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
  if (ask || settings_stale_ || processor_->outdated()) {
    reapply();
  }
  if (latency_stale_.exchange(false)) {
    stream_.latency = upstream_latency(sink_);
  }
  stream_.analysed_upstream = asked_;
}

GstFlowReturn Element::push_output(GstClockTime pts, GstClockTime duration) {
  auto& output = processor_->output;
  GstFlowReturn flow = GST_FLOW_OK;
  // The end of a stream may follow a flush with no segment in between.
  if (!output.empty() && !OwnedMini<GstEvent>(gst_pad_get_sticky_event(source_, GST_EVENT_SEGMENT, 0))) {
    gst_pad_push_event(source_, gst_event_new_segment(&stream_.segment));
  }
  while (!output.empty() && flow == GST_FLOW_OK) {
    const auto& [bytes, utc] = output.front();
    GstBuffer* buffer = gst_buffer_new_memdup(bytes.data(), bytes.size());
    GST_BUFFER_PTS(buffer) = within(stream_.segment, pts);
    GST_BUFFER_DURATION(buffer) = duration;
    if (utc) {
      gst_buffer_add_reference_timestamp_meta(buffer, ntp_reference().get(),
                                              (utc->time_since_epoch() + kNtpToUnix).count(), duration);
    }
    flow = gst_pad_push(source_, buffer);
    if (flow != GST_FLOW_FLUSHING) {
      output.erase(output.begin());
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
