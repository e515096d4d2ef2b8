#include <utility>

#include "gst/base/recorder.h"
#include "gst/record/elements.h"
#include "records/onvif/document.h"

namespace facekit::gst {
namespace {

constexpr Time kHeartbeat = std::chrono::seconds(1);

class FaceOnvifEnc : public Recorder {
 public:
  using Recorder::Recorder;

  using Settings = RecorderSettings;

  static void declare(Properties<Settings>& properties) { declare_source_id(properties); }

  void process(Frame& frame) override {
    silence_ += frame.interval();
    Recorder::process(frame);
  }

 private:
  /// The first empty frame is sent too, so that a viewer clears its boxes.
  void write(const std::vector<TrackRecord>& tracks, const FrameRecord* frame) override {
    std::vector<FaceId> ended;
    for (const TrackRecord& record : tracks) {
      if (record.type == TrackRecord::kEnd) {
        ended.push_back(record.visit.id);
      }
    }
    const bool faces = frame != nullptr && !frame->faces.empty();
    if (std::exchange(had_faces_, faces) || faces || !ended.empty() || silence_ >= kHeartbeat) {
      const FrameRecord record = frame != nullptr ? *frame : FrameRecord{tracks[0].stamp};
      output.push_back({onvif_document(record, ended, wanted().source_id), record.stamp.utc});
      silence_ = {};
    }
  }

  Time silence_ = kHeartbeat;
  bool had_faces_ = false;
};

}  // namespace

const ElementInfo kFaceOnvifEnc{"faceonvifenc",
                                "GstFacekitOnvifEnc",
                                "ONVIF face metadata encoder",
                                "Turns faces into ONVIF metadata, a whole document a buffer",
                                Role::kEncode,
                                implemented_by<FaceOnvifEnc>(),
                                "application/x-onvif-metadata, parsed=(boolean)true"};

}  // namespace facekit::gst
