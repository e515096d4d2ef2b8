#include "gst/camera/connection.h"

#include <gio/gio.h>
#include <gst/app/gstappsink.h>

#include <algorithm>
#include <map>
#include <thread>

#include "base/text.h"
#include "gst/base/bytes.h"
#include "gst/base/host.h"
#include "gst/base/pipelines.h"

namespace facekit::gst {
namespace {

using namespace std::chrono_literals;

constexpr const char* kOpenEnd = " ! appsink name=out sync=false async=false enable-last-sample=false";

/// From RTP to whole frames, each key frame with its parameter sets. Null for what cannot be taken.
const char* unpacker_for(const GstStructure* caps) {
  static const std::map<std::string, const char*> kUnpackers{
      {"video h264",
       "rtph264depay ! h264parse config-interval=-1 ! video/x-h264,stream-format=byte-stream,alignment=au"},
      {"video h265",
       "rtph265depay ! h265parse config-interval=-1 ! video/x-h265,stream-format=byte-stream,alignment=au"},
      {"video jpeg", "rtpjpegdepay"},
      {"video 26", "rtpjpegdepay"},
      {"audio pcma", "rtppcmadepay"},
      {"audio 8", "rtppcmadepay"},
      {"audio pcmu", "rtppcmudepay"},
      {"audio 0", "rtppcmudepay"},
      {"audio mpeg4-generic", "rtpmp4gdepay ! aacparse ! audio/mpeg,stream-format=raw"},
      {"audio mp4a-latm", "rtpmp4adepay ! aacparse ! audio/mpeg,stream-format=raw"}};
  const gchar* media = gst_structure_get_string(caps, "media");
  const gchar* name = gst_structure_get_string(caps, "encoding-name");
  gint payload = -1;
  gst_structure_get_int(caps, "payload", &payload);
  const auto found = kUnpackers.find(lowered(std::string(media != nullptr ? media : "") + " " +
                                             (name != nullptr ? name : std::to_string(payload))));
  return found != kUnpackers.end() ? found->second : nullptr;
}

bool is_video(const GstStructure* caps) {
  return g_strcmp0(gst_structure_get_string(caps, "media"), "video") == 0;
}

/// Gives packets the times in their RTP headers, which the jitter buffer would bend towards their arrival.
/// The timeline mends jumps, so one only has to stay large enough to be seen as such.
void stamp_by_rtp(GstPad* pad, int rate) {
  add_probe(pad, GST_PAD_PROBE_TYPE_BUFFER,
            [rate, ticks = std::int64_t{rate} << 26,
             last = std::optional<guint32>()](GstPadProbeInfo* info) mutable {
              auto* packet = gst_buffer_make_writable(GST_PAD_PROBE_INFO_BUFFER(info));
              guint32 stored = 0;
              gst_buffer_extract(packet, 4, &stored, sizeof stored);
              const guint32 stamp = GUINT32_FROM_BE(stored);
              ticks += std::clamp(static_cast<gint32>(stamp - last.value_or(stamp)), -60 * rate, 60 * rate);
              last = stamp;
              GST_BUFFER_PTS(packet) = gst_util_uint64_scale_int(ticks, GST_SECOND, rate);
              GST_BUFFER_DTS(packet) = GST_CLOCK_TIME_NONE;
              info->data = packet;
              return GST_PAD_PROBE_OK;
            });
}

/// A parser drops what lies outside the segment, as those times do.
void open_segments(GstElement* parser) {
  const Owned<GstPad> pad(gst_element_get_static_pad(parser, "sink"));
  add_probe(pad.get(), GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, [](GstPadProbeInfo* info) {
    if (GST_EVENT_TYPE(GST_PAD_PROBE_INFO_EVENT(info)) == GST_EVENT_SEGMENT) {
      gst_event_unref(GST_PAD_PROBE_INFO_EVENT(info));
      info->data = whole_segment();
    }
    return GST_PAD_PROBE_OK;
  });
}

/// A piece of an H.264 or H.265 frame, from its first slice on.
GstBuffer* slices_of(GstSample* piece) {
  constexpr std::string_view kStartCode("\0\0\1", 3);
  const bool h264 = is_of(gst_sample_get_caps(piece), "video/x-h264");
  const std::string bytes = bytes_in(gst_sample_get_buffer(piece));
  std::size_t start = bytes.find(kStartCode);
  while (start != std::string::npos &&
         (h264 ? (bytes[start + 3] & 0x1F) > 5 : (bytes[start + 3] & 0x40) != 0)) {
    start = bytes.find(kStartCode, start + 3);
  }
  start = std::min(start, bytes.size());
  return gst_buffer_new_memdup(bytes.data() + start, bytes.size() - start);
}

/// GStreamer's sources do not say why they could not connect, so this tries by itself.
std::optional<Error> why_unreachable(const CameraAddress& address) {
  const Owned<GSocketClient, g_object_unref> client(g_socket_client_new());
  g_socket_client_set_timeout(client.get(), 2);
  g_socket_client_set_enable_proxy(client.get(), FALSE);
  const Owned<GSocketConnectable, g_object_unref> place(
      g_network_address_new(address.host.c_str(), address.port));
  GError* fault = nullptr;
  const Owned<GSocketConnection, g_object_unref> socket(
      g_socket_client_connect(client.get(), place.get(), nullptr, &fault));
  const Owned<GError, g_error_free> owned(fault);
  return owned ? std::optional(Error(owned->message, Cause::kRead)) : std::nullopt;
}

}  // namespace

struct Connection::Session {
  Session(int number, Request wanted, std::shared_ptr<Inbox> shared)
      : id(number), request(std::move(wanted)), inbox(std::move(shared)) {}

  void run() {
    OwnedPipeline owned;
    Arrival last{id, Arrival::kFault};
    try {
      owned = request.address.http ? open_http() : open_rtsp();
      handle_messages(owned.get(), [this](GstMessage* message) { note(message); });
      gst_element_set_state(owned.get(), GST_STATE_PLAYING);
      std::unique_lock lock(mutex);
      changed.wait(lock, [&] { return over || abandoned; });
      last.fault = fault;
    } catch (const std::exception&) {
      last.fault = current_error();
    }
    if (!abandoned && last.fault && !answered && last.fault->cause() != Cause::kNotAuthorised) {
      last.fault = why_unreachable(request.address).value_or(*last.fault);
    }
    std::this_thread::sleep_for(
        abandoned || heard.load() == Steady::time_point() ? 0ms : 30ms);  // for the last frames
    // rtspsrc complains if it is stopped between its request to play and the first packet.
    for (int wait = 0; wait < 30 && abandoned && answered && heard.load() == Steady::time_point(); ++wait) {
      std::this_thread::sleep_for(10ms);
    }
    last.kind = last.fault ? Arrival::kFault : Arrival::kEnd;
    inbox->put(std::move(last), abandoned);
  }

  /// The first cause is the true one.
  void fail(const Error& cause, bool ends) {
    const std::scoped_lock lock(mutex);
    fault = fault.value_or(cause);
    over = over || ends;
    changed.notify_all();
  }

  void note(GstMessage* message) {
    if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_ERROR) {
      const Error said = fault_in(message);
      const std::string text = lowered(said.what());
      no_transport = text.find("no protocols left") != std::string::npos ||
                     text.find("unsupported transport") != std::string::npos;
      const bool anonymous = request.address.user.empty();
      if (said.cause() == Cause::kNotAuthorised) {
        fail(Error(anonymous ? "the camera wants a user and a password"
                             : "the camera refuses the user or the password",
                   Cause::kNotAuthorised),
             true);
      } else if (text.find("404") != std::string::npos && said.cause() == Cause::kNotFound) {
        fail(Error("the camera has no stream at that path", Cause::kNotFound), true);
      } else if (text.find("boundary not found") != std::string::npos) {
        fail(Error("it does not send MJPEG over HTTP"), true);
      } else {
        fail(said, true);
      }
    } else if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_WARNING &&
               std::string_view(fault_in(message).what()).find("closed the connection") !=
                   std::string::npos) {
      fail(Error("the camera closed the connection", Cause::kRead), heard.load() == Steady::time_point());
    }
  }

  /// Some cameras repeat the parameter sets before each slice, where the depayloader then cuts the frame.
  void deliver(Arrival::Kind kind, OwnedMini<GstSample> sample) {
    if (kind == Arrival::kVideo && part) {
      const OwnedMini<GstBuffer> whole(gst_buffer_append(part.release(), slices_of(sample.get())));
      sample.reset(gst_sample_new(whole.get(), gst_sample_get_caps(sample.get()), nullptr, nullptr));
    }
    GstBuffer* buffer = gst_sample_get_buffer(sample.get());
    if (kind == Arrival::kVideo && unfinished == GST_BUFFER_PTS(buffer)) {
      return part.reset(gst_buffer_ref(buffer));
    }
    inbox->put({id, kind, std::move(sample)}, abandoned);
  }

  void watch_marker(GstPad* pad) {
    add_probe(pad, GST_PAD_PROBE_TYPE_BUFFER, [this](GstPadProbeInfo* info) {
      guint8 marker = 0;
      gst_buffer_extract(GST_PAD_PROBE_INFO_BUFFER(info), 1, &marker, 1);
      unfinished = (marker & 0x80) == 0 ? std::optional(GST_BUFFER_PTS(info->data)) : std::nullopt;
      return GST_PAD_PROBE_OK;
    });
  }

  void deliver_from(GstElement* bin, Arrival::Kind kind) {
    GstAppSinkCallbacks callbacks{};
    callbacks.new_sample = [](GstAppSink* sink, gpointer data) {
      const auto& [self, own] = *static_cast<std::pair<Session*, Arrival::Kind>*>(data);
      self->deliver(own, OwnedMini<GstSample>(gst_app_sink_pull_sample(sink)));
      return GST_FLOW_OK;
    };
    callbacks.eos = [](GstAppSink*, gpointer data) {
      const auto& [self, own] = *static_cast<std::pair<Session*, Arrival::Kind>*>(data);
      const std::scoped_lock lock(self->mutex);
      self->over = self->over || own == Arrival::kVideo;
      self->changed.notify_all();
    };
    outlets.at(kind) = {this, kind};
    gst_app_sink_set_callbacks(GST_APP_SINK(element_named(bin, "out").get()), &callbacks, &outlets.at(kind),
                               nullptr);
  }

  void listen_at(GstPad* pad) {
    add_probe(pad, GST_PAD_PROBE_TYPE_BUFFER, [this](GstPadProbeInfo*) {
      heard = Steady::now();
      answered = true;
      return GST_PAD_PROBE_OK;
    });
  }

  OwnedPipeline open_http() {
    OwnedPipeline pipeline = parse_pipeline(std::string("souphttpsrc name=source is-live=true retries=0 "
                                                        "blocksize=65536 ! multipartdemux single-stream=true"
                                                        " ! image/jpeg") +
                                            kOpenEnd);
    const Owned<GstElement> source = element_named(pipeline.get(), "source");
    log_in(source.get());
    listen_at(Owned<GstPad>(gst_element_get_static_pad(source.get(), "src")).get());
    deliver_from(pipeline.get(), Arrival::kVideo);
    return pipeline;
  }

  OwnedPipeline open_rtsp() {
    OwnedPipeline pipeline =
        parse_pipeline(std::string("rtspsrc name=source buffer-mode=none ") +
                       (request.udp ? "protocols=udp latency=200" : "protocols=tcp latency=1000"));
    const Owned<GstElement> source = element_named(pipeline.get(), "source");
    set_if_known(source.get(), "add-reference-timestamp-meta", TRUE);
    log_in(source.get());
    const auto select = +[](GstElement*, guint, GstCaps* caps, gpointer self) -> gboolean {
      return static_cast<Session*>(self)->wants(gst_caps_get_structure(caps, 0));
    };
    g_signal_connect(source.get(), "select-stream", G_CALLBACK(select), this);
    // Packets that are in order then never wait. The latency is for those that are missing, and for the last
    // ones of a stream of known length.
    const auto hurry = +[](GstBin*, GstBin*, GstElement* element, gpointer) {
      set_if_known(element, "faststart-min-packets", 1U);
    };
    g_signal_connect(pipeline.get(), "deep-element-added", G_CALLBACK(hurry), nullptr);
    on_new_pad(source.get(), [this, bin = pipeline.get()](GstPad* pad) { unpack(bin, pad); });
    return pipeline;
  }

  void log_in(GstElement* source) const {
    const CameraAddress& address = request.address;
    g_object_set(source, "location", address.uri.c_str(), nullptr);
    if (!address.user.empty()) {
      g_object_set(source, "user-id", address.user.c_str(), "user-pw", address.password.c_str(), nullptr);
    }
  }

  /// The first video and the first sound that can be taken.
  bool wants(const GstStructure* caps) {
    answered = true;
    if (is_video(caps) && unpacker_for(caps) == nullptr && !has_video) {
      const gchar* name = gst_structure_get_string(caps, "encoding-name");
      fail(Error(std::string("the camera sends ") + (name != nullptr ? name : "video") +
                 ", not H.264, H.265 or MJPEG"),
           false);
    }
    return unpacker_for(caps) != nullptr &&
           (is_video(caps) ? !has_video.exchange(true) : request.sound && !has_sound.exchange(true));
  }

  void unpack(GstElement* pipeline, GstPad* pad) {
    const OwnedMini<GstCaps> caps(gst_pad_query_caps(pad, nullptr));
    const GstStructure* format = gst_caps_get_structure(caps.get(), 0);
    gint rate = 0;
    if (unpacker_for(format) == nullptr || gst_structure_get_int(format, "clock-rate", &rate) == FALSE) {
      return;
    }
    GError* missing = nullptr;
    GstElement* bin =
        gst_parse_bin_from_description_full((std::string(unpacker_for(format)) + kOpenEnd).c_str(), TRUE,
                                            nullptr, GST_PARSE_FLAG_FATAL_ERRORS, &missing);
    if (const Owned<GError, g_error_free> owned(missing); bin == nullptr) {
      return fail(Error(owned->message, Cause::kPipeline), true);
    }
    for (const char* parser : {"h264parse", "h265parse", "aacparse"}) {
      std::ranges::for_each(elements_made_by(bin, parser), open_segments, &Owned<GstElement>::get);
    }
    stamp_by_rtp(pad, std::clamp(rate, 1, 1000000));
    if (is_video(format)) {
      listen_at(pad);
      watch_marker(pad);
    }
    deliver_from(bin, is_video(format) ? Arrival::kVideo : Arrival::kSound);
    gst_bin_add(GST_BIN(pipeline), bin);
    gst_element_sync_state_with_parent(bin);
    gst_pad_link(pad, Owned<GstPad>(gst_element_get_static_pad(bin, "sink")).get());
  }

  const int id;
  const Request request;
  const std::shared_ptr<Inbox> inbox;
  std::array<std::pair<Session*, Arrival::Kind>, 2> outlets;
  std::optional<GstClockTime> unfinished;  ///< the time of a frame whose last packet has not come
  OwnedMini<GstBuffer> part;               ///< of that frame; both belong to the video's thread
  std::atomic<Steady::time_point> heard;
  std::atomic<bool> answered = false;
  std::atomic<bool> abandoned = false;
  std::atomic<bool> has_video = false;
  std::atomic<bool> has_sound = false;
  std::atomic<bool> no_transport = false;
  std::mutex mutex;  ///< guards the rest
  std::condition_variable changed;
  std::optional<Error> fault;
  bool over = false;
};

Connection::Connection(int number, const Request& request, const std::shared_ptr<Inbox>& inbox)
    : id(number), session_(std::make_shared<Session>(number, request, inbox)) {
  std::promise<void> finished;
  finished_ = finished.get_future();
  std::thread([session = session_, done = std::move(finished)]() mutable {
    std::exchange(session, nullptr)->run();
    done.set_value();
  }).detach();
}

Connection::~Connection() { abandon(); }

std::shared_future<void> Connection::abandon() {
  const std::scoped_lock lock(session_->mutex);
  session_->abandoned = true;
  session_->changed.notify_all();
  return finished_;
}

Steady::time_point Connection::heard() const { return session_->heard; }
bool Connection::has_sound() const { return session_->has_sound; }
bool Connection::refuses_transport() const { return session_->no_transport; }

Error Connection::silence() const {
  const std::scoped_lock lock(session_->mutex);
  return session_->fault.value_or(
      Error(session_->answered ? "the camera answers, but sends no video" : "the camera does not answer",
            Cause::kRead));
}

}  // namespace facekit::gst
