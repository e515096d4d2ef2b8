#include "gst/analysis/elements.h"
#include "gst/base/recorder.h"

namespace facekit::gst {
namespace {

class FaceJsonEnc : public Recorder {
 public:
  using Recorder::Recorder;

  using Settings = RecorderSettings;

  static void declare(Properties<Settings>& properties) {
    declare_source_id(properties);
    declare_records(properties);
  }

 private:
  /// A frame's lines share one buffer, with any that a flush held back.
  void write(const std::vector<TrackRecord>& tracks, const FrameRecord* frame) override {
    if (const std::string lines = wanted().json(tracks, frame); !lines.empty()) {
      if (output.empty()) {
        output.emplace_back();
      }
      output.back().bytes += lines;
    }
  }
};

}  // namespace

const ElementInfo kFaceJsonEnc{
    "facejsonenc",
    "GstFacekitJsonEnc",
    "Face record encoder",
    "Turns the faces of each frame, and each track's start and end, into JSON Lines",
    Role::kEncode,
    implemented_by<FaceJsonEnc>(),
    "text/x-raw, format=utf8"};

}  // namespace facekit::gst
