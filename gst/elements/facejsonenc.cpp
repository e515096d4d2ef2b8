#include "base/recorder.h"
#include "elements/elements.h"

namespace facekit::gst {
namespace {

std::vector<GParamSpec*> jsonenc_properties() {
  return {source_id_property(), records_property(RecordKinds().flags)};
}

class FaceJsonEnc : public Recorder {
 public:
  using Recorder::Recorder;

  void configure(const Settings& settings, const Needs& downstream) override {
    Recorder::configure(settings, downstream);
    kinds_ = {settings.number<guint>("records")};
  }

 private:
  /// A frame's lines share one buffer, with any that a flush held back.
  void write(const std::vector<TrackRecord>& tracks, const FrameRecord* frame) override {
    if (const std::string lines = kinds_.json(tracks, frame, source()); !lines.empty()) {
      (output.empty() ? output.emplace_back() : output.back()) += lines;
    }
  }

  RecordKinds kinds_;
};

}  // namespace

const ElementInfo kFaceJsonEnc{
    "GstFacekitJsonEnc",
    "Face record encoder",
    "Turns the faces of each frame, and each track's start and end, into JSON Lines",
    Role::kEncode,
    jsonenc_properties,
    make_processor<FaceJsonEnc>,
    "text/x-raw, format=utf8"};

}  // namespace facekit::gst
