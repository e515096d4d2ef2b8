#include "base/analyser.h"
#include "elements/elements.h"
#include "record/snapshots.h"

namespace facekit::gst {
namespace {

std::vector<GParamSpec*> snapshot_properties() {
  return {g_param_spec_string("location", "Location", "A folder, or a JPEG's name with %d for the track's id",
                              nullptr, kSetting)};
}

class FaceSnapshot : public Analyser {
 public:
  using Analyser::Analyser;

 private:
  void apply(const Settings& settings, const Needs& /*downstream*/) override {
    snapshots_.set_location(settings.text("location"));
  }

  void analyse(Frame& frame) override {
    if (const Findings* findings = require_findings(frame, "facedetect")) {
      FrameFaces faces = *findings->frame;
      if (faces.open.empty() && !faces.faces.empty()) {
        warn_once("these faces have no tracks, so no snapshots are taken");
      }
      snapshots_.observe(faces.faces.empty() ? ImageView() : frame.image(*findings), faces,
                         frame.stamp().utc.value_or(UtcTime()));
      frame.update(*findings, std::move(faces));
    }
  }

  void end_tracks() override { snapshots_.end_all_but({}); }

  Snapshots snapshots_;
};

}  // namespace

const ElementInfo kFaceSnapshot{"GstFacekitSnapshot",
                                "Face snapshots",
                                "Saves the best picture of each track, and names it in the track's end",
                                Role::kAnalyse,
                                snapshot_properties,
                                make_processor<FaceSnapshot>};

}  // namespace facekit::gst
