#include "gst/analysis/elements.h"
#include "gst/base/analyser.h"
#include "gst/base/regions.h"
#include "vision/align/aligner.h"

namespace facekit::gst {
namespace {

GType alignment_type() {
  static constexpr std::array<GEnumValue, 3> kValues{{
      {static_cast<int>(Alignment::kNetwork), "A small network refines the landmarks", "network"},
      {static_cast<int>(Alignment::kEyes),
       "By the detector's own eyes, or else by those that a cascade finds", "eyes"},
  }};
  static const GType kType = g_enum_register_static("GstFacekitAlignment", kValues.data());
  return kType;
}

class FaceAlign : public Analyser {
 public:
  using Analyser::Analyser;

  struct Settings {
    Alignment method = Alignment::kNetwork;
    double min_quality = kDefaultMinQuality;
    guint refresh_interval = AlignerSettings().refresh_interval / std::chrono::milliseconds(1);
  };

  static void declare(Properties<Settings>& properties) {
    properties.add_enum(&Settings::method, {"method", "Method", "How faces are aligned"}, alignment_type());
    properties.add(&Settings::min_quality,
                   {"min-quality", "Minimum quality", "A face of lower quality is not classified"}, 0, 1);
    properties.add(
        &Settings::refresh_interval,
        {"refresh-interval", "Refresh interval",
         "Milliseconds after which a tracked face is cut out and classified again; 0 for every frame"},
        0, G_MAXINT);
  }

  void configure(const Settings& settings, const Needs& downstream) {
    aligner_.configure({static_cast<float>(settings.min_quality),
                        std::chrono::milliseconds(downstream.every_look ? 0 : settings.refresh_interval),
                        chips_of(downstream.descriptors), settings.method});
  }

 private:
  /// Other detectors leave nothing on a frame without faces, so their absence cannot be an error.
  void adopt_regions(Frame& frame) {
    const Findings blank = frame.blank_findings();
    FrameFaces faces{.size = blank.frame->size, .stats = host().stats, .run = host().run};
    for (const Box& box : import_regions(frame.buffer(), blank)) {
      faces.faces.push_back({host().new_id(), box, 1});
    }
    if (faces.faces.empty() && frame.stream().frames == 0) {
      warn_once(
          Error("there is no facedetect upstream, so only another detector's face regions will be aligned",
                Cause::kPipeline));
    }
    frame.update(blank, std::move(faces));
    export_objects(frame.buffer());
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

const ElementInfo kFaceAlign{
    "facealign",    "GstFacekitAlign",
    "Face aligner", "Refines landmarks, rates quality and pose, and cuts upright face chips",
    Role::kAnalyse, implemented_by<FaceAlign>()};

}  // namespace facekit::gst
