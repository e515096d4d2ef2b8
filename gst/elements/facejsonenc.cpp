#include "base/analyser.h"
#include "elements/elements.h"
#include "record/json.h"

namespace facekit::gst {
namespace {

constexpr guint kFrames = 1;
constexpr guint kTracks = 2;

GType records_type() {
  static constexpr std::array<GFlagsValue, 3> kValues{{
      {kFrames, "A record for every frame", "frames"},
      {kTracks, "A record at each track's start and end", "tracks"},
  }};
  static const GType kType = g_flags_register_static("GstFacekitRecords", kValues.data());
  return kType;
}

std::vector<GParamSpec*> properties() {
  return {
      g_param_spec_string("source-id", "Source id", "The records' source field; a URI loses its user name and password", nullptr, kSetting),
      g_param_spec_flags("records", "Records", "Which records to write", records_type(), kFrames | kTracks, kSetting),
  };
}

class FaceJsonEnc : public Consumer {
 public:
  using Consumer::Consumer;

  void configure(const Settings& settings, const Needs& /*downstream*/) override {
    source_ = without_credentials(settings.text("source-id"));
    records_ = settings.number<guint>("records");
  }

  void process(Frame& frame) override {
    const Findings* findings = require_findings(frame, "facedetect");
    if (findings == nullptr) {
      return;
    }
    const FrameRecord record = frame.record(*findings);
    write((records_ & kTracks) != 0 ? visits_.observe(record) : visits_.close());
    if ((records_ & kFrames) != 0) {
      append_json(record, source_, lines());
    }
  }

  void interrupt() override { write(visits_.close()); }

 private:
  /// A frame's lines share one buffer.
  std::string& lines() { return output.empty() ? output.emplace_back() : output.back(); }

  void write(const std::vector<TrackRecord>& records) {
    for (const TrackRecord& record : records) {
      append_json(record, source_, lines());
    }
  }

  std::string source_;
  guint records_ = 0;
  VisitLog visits_;
};

}  // namespace

const ElementInfo kFaceJsonEnc{"GstFacekitJsonEnc",
                               "Face record encoder",
                               "Turns the faces of each frame, and each track's start and end, into JSON Lines",
                               Role::kEncode,
                               properties,
                               make_processor<FaceJsonEnc>,
                               "text/x-raw, format=utf8"};

}  // namespace facekit::gst
