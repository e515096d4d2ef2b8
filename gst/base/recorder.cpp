#include "gst/base/recorder.h"

#include "records/json.h"

namespace facekit::gst {

void Recorder::configure(const RecorderSettings& settings, const Needs& /*downstream*/) {
  wanted_ = {without_credentials(settings.source_id), settings.records};
}

void Recorder::process(Frame& frame) {
  if (const Findings* findings = require_findings(frame, "facedetect")) {
    const FrameRecord record = frame.record(*findings);
    const auto tracks = visits_.observe(record);
    if (!tracks.empty()) {
      FACEKIT_LOG("%zu tracks begin or end with this frame", tracks.size());
    }
    write(tracks, &record);
  }
}

void Recorder::interrupt(const char* /*reason*/) {
  if (const auto ends = visits_.close(); !ends.empty()) {
    FACEKIT_LOG("the last %zu tracks end", ends.size());
    write(ends, nullptr);
  }
}

std::string RecorderSettings::json(const std::vector<TrackRecord>& tracks, const FrameRecord* frame) const {
  std::string lines;
  if ((records & kTracks) != 0) {
    for (const TrackRecord& record : tracks) {
      append_json(record, source_id, lines);
    }
  }
  if (frame != nullptr && (records & kFrames) != 0) {
    append_json(*frame, source_id, lines);
  }
  return lines;
}

GType records_type() {
  static constexpr std::array<GFlagsValue, 3> kValues{{
      {RecorderSettings::kFrames, "A record for every frame", "frames"},
      {RecorderSettings::kTracks, "A record at each track's start and end", "tracks"},
  }};
  static const GType kType = g_flags_register_static("GstFacekitRecords", kValues.data());
  return kType;
}

}  // namespace facekit::gst
