#include "base/analyser.h"
#include "base/regions.h"
#include "elements/elements.h"
#include "elements/stock.h"

namespace facekit::gst {
namespace {

/// Past the time at which a sink would show the frame.
constexpr Time kLate = std::chrono::milliseconds(100);

GType method_type() {
  static constexpr std::array<GEnumValue, 4> kValues{{
      {static_cast<int>(Method::kNetwork), "A cascade of two small networks, or a YuNet ONNX file",
       "network"},
      {static_cast<int>(Method::kHaar), "One of OpenCV's Haar cascades", "haar"},
      {static_cast<int>(Method::kMct), "Boosted tables over the modified census transform", "mct"},
  }};
  static const GType kType = g_enum_register_static("GstFacekitMethod", kValues.data());
  return kType;
}

std::vector<GParamSpec*> detect_properties() {
  std::vector<GParamSpec*> all{
      g_param_spec_enum("method", "Method", "How faces are found", method_type(), 0, kSetting),
      g_param_spec_string("model", "Model", "A shipped model's name or a path; by default the method's own",
                          nullptr, kSetting),
      g_param_spec_boolean("verify", "Verify",
                           "Check each face with eigenfaces and a mixture of SVMs; meant for haar", FALSE,
                           kSetting),
      g_param_spec_string("verifier", "Verifier", "The model that verify uses; by default the shipped one",
                          nullptr, kSetting),
      g_param_spec_double("threshold", "Threshold", "The least score that starts a track", 0, 1,
                          kDefaultThreshold, kSetting),
      g_param_spec_int(
          "min-size", "Minimum size",
          "The least height of a face in pixels; 0 for 1/36 of the frame's shorter side, at least 16", 0,
          kMaxSide, 0, kSetting),
      g_param_spec_boolean("tracking", "Tracking",
                           "Follow faces over time; if false, scan every frame in full and keep no history",
                           TRUE, kSetting),
      g_param_spec_string("zones", "Zones",
                          "Named polygons in pixels or percent that faces must be in, or with ! not in: "
                          "'door: 0,0 50%,0 50%,100%; !poster: ...'",
                          nullptr, kSetting),
      stats_property(),
  };
  std::ranges::copy(StockBehaviour::properties(), std::back_inserter(all));
  return all;
}

class FaceDetect : public Analyser {
 public:
  using Analyser::Analyser;

 private:
  void apply(const Settings& settings, const Needs& downstream) override {
    FinderSettings chosen{.detector = {settings.choice<Method>("method"), settings.text("model"),
                                       settings.flag("verify"), settings.text("verifier")},
                          .threshold = settings.number<float>("threshold"),
                          .min_size = settings.number<int>("min-size"),
                          .tracking = settings.flag("tracking"),
                          .zones = settings.text("zones")};
    if (const std::string warning = stock_.configure(settings, chosen); !warning.empty()) {
      warn_once(warning);
    }
    if (finder_) {
      finder_->configure(chosen);
    } else {
      finder_.emplace(chosen, host().stats, [this] { return host().new_id(); });
    }
    exhaustive_ = downstream.exhaustive;
  }

  void analyse(Frame& frame) override {
    const Stamp stamp = frame.stamp();
    const Finder::Conditions conditions{
        .tick = clock_.tick(stamp.running_time ? stamp.running_time : stamp.pts, frame.interval()),
        .late = is_late(frame),
        .exhaustive = exhaustive_};
    const Findings blank = frame.blank_findings();
    frame.update(blank, finder_->find(frame.image(blank, stock_.access()), conditions));
    if (frame.findings()->frame->overfull) {
      warn_once(std::string(kOverfull) + ", so some are left out");
    }
    export_regions(frame.buffer(), *frame.findings());
    stock_.report(host(), frame);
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

  void end_tracks() override {
    if (finder_) {
      finder_->reset();
    }
  }

  std::optional<Finder> finder_;
  StockBehaviour stock_;
  StreamClock clock_;
  Time drift_{};
  bool exhaustive_ = false;
};

}  // namespace

const ElementInfo kFaceDetect{"GstFacekitDetect", "Face detector",   "Finds and tracks faces",
                              Role::kAnalyse,     detect_properties, make_processor<FaceDetect>};

}  // namespace facekit::gst
