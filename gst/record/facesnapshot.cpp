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
      pass_on_fault();
    }
  }

  void end_tracks(const char* /*reason*/) override {
    snapshots_.end_all_but({});
    pass_on_fault();
  }

  /// One warning stands for all files that fail for one cause.
  void pass_on_fault() {
    const auto fault = snapshots_.take_fault();
    if (fault && std::exchange(last_cause_, fault->cause()) != fault->cause()) {
      host().warn(fault->within("snapshots are left out"));
    }
  }

  Snapshots snapshots_;
  std::optional<Cause> last_cause_;
};

}  // namespace

const ElementInfo kFaceSnapshot{
    "facesnapshot",   "GstFacekitSnapshot",
    "Face snapshots", "Saves the best picture of each track, and names it in the track's end",
    Role::kAnalyse,   implemented_by<FaceSnapshot>()};

}  // namespace facekit::gst
