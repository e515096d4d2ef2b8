#include "base/recorder.h"

#include "record/json.h"

namespace facekit::gst {

void Recorder::configure(const Settings& settings, const Needs& /*downstream*/) {
  source_ = without_credentials(settings.text("source-id"));
}

void Recorder::process(Frame& frame) {
  if (const Findings* findings = require_findings(frame, "facedetect")) {
    const FrameRecord record = frame.record(*findings);
    write(visits_.observe(record), &record);
  }
}

void Recorder::interrupt() {
  if (const auto ends = visits_.close(); !ends.empty()) {
    write(ends, nullptr);
  }
}

GParamSpec* source_id_property() {
  return g_param_spec_string("source-id", "Source id",
                             "Names the stream in each record; a URI loses its user name and password",
                             nullptr, kSetting);
}

std::string RecordKinds::json(const std::vector<TrackRecord>& tracks, const FrameRecord* frame,
                              const std::string& source) const {
  std::string lines;
  for (const TrackRecord& record : std::span(tracks).first((flags & kTracks) != 0 ? tracks.size() : 0)) {
    append_json(record, source, lines);
  }
  if (frame != nullptr && (flags & kFrames) != 0) {
    append_json(*frame, source, lines);
  }
  return lines;
}

GParamSpec* records_property(guint usual) {
  static constexpr std::array<GFlagsValue, 3> kValues{{
      {RecordKinds::kFrames, "A record for every frame", "frames"},
      {RecordKinds::kTracks, "A record at each track's start and end", "tracks"},
  }};
  static const GType kType = g_flags_register_static("GstFacekitRecords", kValues.data());
  return g_param_spec_flags("records", "Records", "Which records to write", kType, usual, kSetting);
}

}  // namespace facekit::gst
