#include "base/parallel.h"
#include "base/scoped.h"
#include "gst/analysis/elements.h"
#include "gst/analysis/stock.h"
#include "gst/base/analyser.h"
#include "gst/base/regions.h"

namespace facekit::gst {
namespace {

/// Past the time at which a sink would show the frame.
constexpr Time kLate = std::chrono::milliseconds(100);

GType method_type() {
  static constexpr std::array<GEnumValue, 5> kValues{{
      {static_cast<int>(Method::kNetwork), "A cascade of two small networks, or a YuNet ONNX file",
       "network"},
      {static_cast<int>(Method::kHaar), "One of OpenCV's Haar cascades", "haar"},
      {static_cast<int>(Method::kMct), "Boosted tables over the modified census transform", "mct"},
      {static_cast<int>(Method::kHaarSvm), "Boosted Haar-like features, then an SVM", "haar-svm"},
  }};
  static const GType kType = g_enum_register_static("GstFacekitMethod", kValues.data());
  return kType;
}

class FaceDetect : public Analyser {
 public:
  using Analyser::Analyser;

  struct Settings : StockSettings {
    Method method = Method::kNetwork;
    std::string model;
    bool verify = false;
    std::string verifier;
    double threshold = kDefaultThreshold;
    int min_size = 0;
    bool tracking = true;
    std::string zones;
    std::string lines;
    GstVideoOrientationMethod direction = GST_VIDEO_ORIENTATION_AUTO;
    guint threads = 1;
  };

  static void declare(Properties<Settings>& properties) {
    properties.add_enum(&Settings::method, {"method", "Method", "How faces are found"}, method_type());
    properties.add(&Settings::model,
                   {"model", "Model", "A shipped model's name or a path; by default the method's own"});
    properties.add(
        &Settings::verify,
        {"verify", "Verify", "Check each face with eigenfaces and a mixture of SVMs; meant for haar"});
    properties.add(&Settings::verifier,
                   {"verifier", "Verifier", "The model that verify uses; by default the shipped one"});
    properties.add(&Settings::threshold, {"threshold", "Threshold", "The least score that starts a track"}, 0,
                   1);
    properties.add(
        &Settings::min_size,
        {"min-size", "Minimum size",
         "The least height of a face in pixels; 0 for 1/36 of the frame's shorter side, at least 16"},
        0, kMaxSide);
    properties.add(&Settings::tracking,
                   {"tracking", "Tracking",
                    "Follow faces over time; if false, scan every frame in full and keep no history"});
    properties.add(&Settings::zones,
                   {"zones", "Zones",
                    "Named polygons in pixels or percent that faces must be in, or with ! not in: "
                    "'door: 0,0 50%,0 50%,100%; !poster: ...'"});
    properties.add(&Settings::lines,
                   {"lines", "Lines",
                    "Named lines whose crossings are counted, as in 'door: 0,60% 100%,60%'. Across one that "
                    "is drawn from left to right, in is downward"});
    properties.add_enum(&Settings::direction,
                        {"video-direction", "Video direction",
                         "What makes the picture upright; auto follows the tag, and with no tag finds which "
                         "way up the faces are"},
                        GST_TYPE_VIDEO_ORIENTATION_METHOD);
    properties.add(
        &Settings::threads,
        {"threads", "Threads", "How many may share a scan, with the same results; 0 for one a core"}, 0, 256);
    properties.stats();
    StockSettings::declare(properties);
  }

  void configure(const Settings& settings, const Needs& /*downstream*/) {
    DetectSettings chosen{.detector = {settings.method, settings.model, settings.verify, settings.verifier},
                          .threshold = static_cast<float>(settings.threshold),
                          .min_size = settings.min_size,
                          .tracking = settings.tracking,
                          .zones = settings.zones,
                          .lines = settings.lines};
    if (settings.direction == GST_VIDEO_ORIENTATION_CUSTOM) {
      throw Error("video-direction cannot be custom", Cause::kSettings);
    }
    stock_.configure(settings, chosen);
    if (!(settings.nose_profile + settings.mouth_profile + settings.eyes_profile).empty()) {
      warn_once(
          Error("nose-profile, mouth-profile and eyes-profile have no effect; the meta has the landmarks",
                Cause::kSettings));
    }
    if (detection_) {
      detection_->configure(chosen);
    } else {
      detection_.emplace(chosen, host().stats, [this] { return host().new_id(); });
    }
    threads_ = settings.threads > 0 ? settings.threads : worker_count();
    const auto direction = settings.direction != GST_VIDEO_ORIENTATION_AUTO
                               ? std::optional(static_cast<Orientation>(settings.direction))
                               : std::nullopt;
    if (std::exchange(direction_, direction) != direction) {
      detection_->reset("video-direction changed");
    }
  }

 private:
  void analyse(Frame& frame) override {
    const ScopedValue threads(frame_threads, threads_);
    const Stamp stamp = frame.stamp();
    const DetectStage::Conditions conditions{
        .tick = clock_.tick(stamp.running_time ? stamp.running_time : stamp.pts, frame.interval()),
        .late = is_late(frame),
        .exhaustive = frame.stream().downstream.exhaustive,
        .direction_unknown = !direction_ && frame.stream().orientation == Orientation::kIdentity};
    Findings findings = frame.blank_findings(direction_);
    FrameFaces faces = detection_->find(frame.image(findings, stock_.access()), conditions);
    faces.run = host().run;
    findings.map = Framing{findings.frame->size, findings.map}.turned(faces.turn).map;
    if (std::exchange(turn_, faces.turn) != faces.turn && conditions.direction_unknown) {
      announce_direction();
    }
    frame.update(findings, std::move(faces));
    for (const Error& warning : detection_->take_warnings()) {
      host().warn(warning);
    }
    if (frame.findings()->frame->overfull) {
      warn_once(Error(std::string(kOverfull) + ", so some are left out"));
    }
    export_regions(frame.buffer(), *frame.findings());
    export_objects(frame.buffer());
    stock_.report(host(), frame);
  }

  void announce_direction() {
    constexpr std::array kNames{"identity", "90r", "180", "90l"};
    const char* name = kNames.at(static_cast<std::size_t>(turn_));
    host().post(gst_structure_new("video-direction", "video-direction", GST_TYPE_VIDEO_ORIENTATION_METHOD,
                                  static_cast<gint>(turn_), nullptr));
    post_fault(host().element, GST_MESSAGE_INFO,
               Error(std::string("the faces are upright with video-direction=") + name, Cause::kSettings));
  }

  /// A camera's clock may run a little slow, so lateness that grows no faster than that does not count.
  bool is_late(const Frame& frame) {
    const auto age = frame.age();
    if (!age) {
      return false;
    }
    const Time behind = *age - frame.stream().latency.value_or(Time{});
    drift_ = std::max(Time{}, std::min(behind, drift_ + frame.interval() / 1000));
    return behind > drift_ + kLate;
  }

  void end_tracks(const char* reason) override {
    if (detection_) {
      detection_->reset(reason);
    }
  }

  std::optional<DetectStage> detection_;
  StockBehaviour stock_;
  StreamClock clock_;
  std::size_t threads_ = 1;
  Time drift_{};
  std::optional<Orientation> direction_;  ///< empty for auto
  Orientation turn_ = Orientation::kIdentity;
};

}  // namespace

const ElementInfo kFaceDetect{"facedetect",    "GstFacekitDetect",
                              "Face detector", "Finds and tracks faces",
                              Role::kAnalyse,  implemented_by<FaceDetect>()};

}  // namespace facekit::gst
