#include "tools/launch/source.h"

#include <gst/app/gstappsrc.h>
#include <gst/video/video.h>

#include "base/address.h"
#include "base/image/resample.h"
#include "base/text.h"
#include "records/record.h"
#include "tools/live/run.h"
#include "train/pictures/picture.h"

namespace facekit::cli {
namespace {

using gst::launch_value;
using gst::Owned;
using gst::OwnedMini;

constexpr const char* kSolvay =
    "/usr/share/visp-images-data/ViSP-images/Solvay/Solvay_conference_1927_Version2_2126x1463.png";
/// Each frame starts 4 bytes further into the repeated picture, which pans across it.
constexpr const char* kPan =
    " ! pngdec ! videoconvert ! video/x-raw,format=GRAY8 ! videocrop top=300 bottom=443"
    " ! imagefreeze num-buffers=212 ! video/x-raw,framerate=25/1"
    " ! rawvideoparse format=gray8 width=1280 height=720 framerate=25/1 plane-strides=<2128> "
    "plane-offsets=<0>"
    " frame-size=1532164 ! videoconvert ! video/x-raw,format=I420";
constexpr const char* kLeaky = " ! queue leaky=downstream max-size-bytes=0";
/// A source that loses power closes no connection, and would be waited for forever.
constexpr const char* kWatchdog = " ! watchdog timeout=10000";

/// Any other answer over HTTP is a file or a playlist.
bool sends_mjpeg(const std::string& uri) {
  if (g_getenv("CAMERA_USER") != nullptr) {
    return true;
  }
  const gst::OwnedPipeline probe = gst::parse_pipeline("souphttpsrc retries=0 location=" + launch_value(uri) +
                                                       " ! typefind name=type ! fakesink");
  gst_element_set_state(probe.get(), GST_STATE_PAUSED);
  gst_element_get_state(probe.get(), nullptr, nullptr, 20 * GST_SECOND);
  GstCaps* found = nullptr;
  g_object_get(gst::element_named(probe.get(), "type").get(), "caps", &found, nullptr);
  const OwnedMini<GstCaps> caps(found);
  return caps && gst::is_of(found, "multipart/x-mixed-replace");
}

void feed_picture(GstElement* source, const std::string& path) try {
  const Picture picture(path);
  const auto [width, height] = picture.view().size;
  Image upright({GST_ROUND_UP_2(width), GST_ROUND_UP_2(height)});
  resample(picture.view(), {}, upright);
  GstVideoInfo info;
  gst_video_info_set_format(&info, GST_VIDEO_FORMAT_I420, width, height);
  info.colorimetry = {GST_VIDEO_COLOR_RANGE_0_255, GST_VIDEO_COLOR_MATRIX_BT601, GST_VIDEO_TRANSFER_SRGB,
                      GST_VIDEO_COLOR_PRIMARIES_BT709};
  info.fps_n = 1;
  const OwnedMini<GstBuffer> frame(gst_buffer_new_allocate(nullptr, info.size, nullptr));
  GstVideoFrame pixels;
  gst_video_frame_map(&pixels, &info, frame.get(), GST_MAP_WRITE);
  for (int plane = 0; plane < 3; ++plane) {
    for (int y = 0; y < GST_VIDEO_FRAME_COMP_HEIGHT(&pixels, plane); ++y) {
      std::copy_n(upright.planes.at(plane).row(y), GST_VIDEO_FRAME_COMP_WIDTH(&pixels, plane),
                  GST_VIDEO_FRAME_COMP_DATA(&pixels, plane) +
                      std::ptrdiff_t{y} * GST_VIDEO_FRAME_COMP_STRIDE(&pixels, plane));
    }
  }
  gst_video_frame_unmap(&pixels);
  GST_BUFFER_PTS(frame.get()) = 0;
  GST_BUFFER_DURATION(frame.get()) = GST_SECOND;
  gst_app_src_set_caps(GST_APP_SRC(source), OwnedMini<GstCaps>(gst_video_info_to_caps(&info)).get());
  // An appsrc takes its data only once it has started.
  GstAppSrcCallbacks callbacks{};
  callbacks.need_data = [](GstAppSrc* self, guint, gpointer only) {
    gst_app_src_push_buffer(self, gst_buffer_copy(GST_BUFFER(only)));
    gst_app_src_end_of_stream(self);
  };
  gst_app_src_set_callbacks(GST_APP_SRC(source), &callbacks, gst_buffer_ref(frame.get()),
                            gst::release_mini_object);
} catch (const Error& error) {
  throw error.within("cannot read " + in_quotes(path));
}

/// The first sound that the decoder finds.
void encode_sound(GstElement* pipeline, GstElement* decoder, GstElement* recorder) {
  gst::on_new_pad(decoder, [pipeline, recorder](GstPad* pad) {
    const OwnedMini<GstCaps> caps(gst_pad_query_caps(pad, nullptr));
    const Owned<GstPad> inlet(
        gst::is_of(caps.get(), "audio/x-raw") ? gst_element_request_pad_simple(recorder, "audio") : nullptr);
    if (GstElement* encoder = inlet ? gst_parse_bin_from_description(
                                          "queue ! audioconvert ! audioresample ! avenc_aac", TRUE, nullptr)
                                    : nullptr) {
      gst_bin_add(GST_BIN(pipeline), encoder);
      gst_element_link_pads(encoder, "src", recorder, "audio");
      gst_element_sync_state_with_parent(encoder);
      gst_pad_link(pad, Owned<GstPad>(gst_element_get_static_pad(encoder, "sink")).get());
    }
  });
}

}  // namespace

Source::Source(std::string name) : name_(std::move(name)) {
  std::error_code absent;
  const bool file = std::filesystem::exists(name_, absent);
  const std::string scheme = file ? "" : lowered(name_.substr(0, name_.find(':')));
  if (!file) {
    require_clear_login(name_);
  }
  if (name_.empty()) {
    if (!std::filesystem::exists(kSolvay)) {
      throw Error("name a source, or install visp-images-data for the demo", Cause::kSettings);
    }
    line_ = std::string("filesrc location=") + kSolvay + kPan;
    recorded_ = true;
  } else if (name_.starts_with("/dev/video") || name_.starts_with("/dev/v4l/")) {
    line_ = "v4l2src device=" + launch_value(name_) + " ! decodebin" + kWatchdog + kLeaky + " ! videoconvert";
  } else if (file && is_picture(name_) && !lowered(name_).ends_with(".gif")) {
    kind_ = kPicture;
    line_ = "appsrc name=source format=time ! videoconvert ! video/x-raw,format=Y444,colorimetry=bt709";
  } else if (file) {
    use_uri(gst::OwnedText(gst_filename_to_uri(name_.c_str(), nullptr)).get(), false);
  } else if ((scheme.starts_with("rtsp") && scheme != name_) ||
             ((scheme == "http" || scheme == "https") && sends_mjpeg(name_))) {
    kind_ = kCamera;
    line_ = camera_line(name_, kPatience) + " name=source source.video ! queue ! decodebin" + kLeaky +
            " ! videoconvert";
  } else if (name_.find("://") != std::string::npos) {
    use_uri(name_, scheme.starts_with("rtmp") || scheme == "rtp" || scheme == "srt" || scheme == "udp");
  } else {
    throw Error(in_quotes(name_.substr(name_.rfind('@') + 1)) + " is not a file, a camera or a URI",
                Cause::kSettings);
  }
}

void Source::use_uri(const std::string& uri, bool live) {
  kind_ = kUri;
  recorded_ = !live;
  line_ = "uridecodebin name=source uri=" + launch_value(uri) + " ! videoconvert" +
          (live ? std::string(kWatchdog) + kLeaky : "");
}

void Source::prepare(GstElement* pipeline, GstElement* recorder) const {
  const Owned<GstElement> source = gst::element_named(pipeline, "source");
  if (kind_ == kPicture) {
    feed_picture(source.get(), name_);
  } else if (kind_ == kCamera && recorder != nullptr) {
    gst_element_link_pads(source.get(), "audio", recorder, "audio");
  } else if (kind_ == kUri && recorder != nullptr) {
    encode_sound(pipeline, source.get(), recorder);
  }
}

}  // namespace facekit::cli
