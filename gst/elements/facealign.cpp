#include "align/aligner.h"
#include "base/analyser.h"
#include "base/regions.h"
#include "elements/elements.h"

namespace facekit::gst {
namespace {

std::vector<GParamSpec*> align_properties() {
  const AlignerSettings defaults;
  return {
      g_param_spec_double("min-quality", "Minimum quality", "A face of lower quality is not classified", 0, 1,
                          kDefaultMinQuality, kSetting),
      g_param_spec_uint(
          "refresh-interval", "Refresh interval",
          "Milliseconds after which a tracked face is cut out and classified again; 0 for every frame", 0,
          G_MAXINT, defaults.refresh_interval / std::chrono::milliseconds(1), kSetting),
  };
}

class FaceAlign : public Analyser {
 public:
  using Analyser::Analyser;

 private:
  void apply(const Settings& settings, const Needs& downstream) override {
    aligner_.configure({settings.number<float>("min-quality"),
                        std::chrono::milliseconds(settings.number<int>("refresh-interval")),
                        chips_of(downstream.descriptors)});
  }

  /// Other detectors leave nothing on a frame without faces, so their absence cannot be an error.
  void adopt_regions(Frame& frame) {
    const Findings blank = frame.blank_findings();
    FrameFaces faces{.size = blank.frame->size, .stats = host().stats};
    for (const Box& box : import_regions(frame.buffer(), blank)) {
      faces.faces.push_back({host().new_id(), box, 1});
    }
    if (faces.faces.empty() && frame.stream().frames == 0) {
      warn_once("there is no facedetect upstream, so only another detector's face regions will be aligned");
    }
    frame.update(blank, std::move(faces));
  }

  void analyse(Frame& frame) override {
    if (frame.findings() == nullptr && !frame.stream().analysed_upstream) {
      adopt_regions(frame);
    }
    if (const Findings* findings = require_findings(frame, "facedetect")) {
      FrameFaces faces = *findings->frame;
      aligner_.align(faces.faces.empty() ? ImageView() : frame.image(*findings), faces);
      frame.update(*findings, std::move(faces));
    }
  }

  Aligner aligner_;
};

}  // namespace

const ElementInfo kFaceAlign{"GstFacekitAlign",
                             "Face aligner",
                             "Refines landmarks, rates quality and pose, and cuts upright face chips",
                             Role::kAnalyse,
                             align_properties,
                             make_processor<FaceAlign>};

}  // namespace facekit::gst
