#include "gst/base/analyser.h"
#include "gst/record/elements.h"
#include "io/snapshots.h"

namespace facekit::gst {
namespace {

class FaceSnapshot : public Analyser {
 public:
  using Analyser::Analyser;

  struct Settings {
    std::string location;
  };

  static void declare(Properties<Settings>& properties) {
    properties.add(&Settings::location,
                   {"location", "Location", "A folder, or a JPEG's name with %d for the track's id"});
  }

  void configure(const Settings& settings, const Needs& /*downstream*/) {
    snapshots_.set_location(settings.location);
  }

 private:
  void analyse(Frame& frame) override {
    if (const Findings* findings = require_findings(frame, "facedetect")) {
      FrameFaces faces = *findings->frame;
      if (faces.open.empty() && !faces.faces.empty()) {
        warn_once(Error("these faces have no tracks, so no snapshots are taken", Cause::kPipeline));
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

const ElementInfo kFaceSnapshot{
    "facesnapshot",   "GstFacekitSnapshot",
    "Face snapshots", "Saves the best picture of each track, and names it in the track's end",
    Role::kAnalyse,   implemented_by<FaceSnapshot>()};

}  // namespace facekit::gst
