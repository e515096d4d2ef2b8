#include "gst/base/analyser.h"

#include "records/json.h"

namespace facekit::gst {

void Analyser::process(Frame& frame) {
  analyse(frame);
  const Findings* findings = frame.findings();
  if (frame.stream().downstream.posts_tracks) {
    post(visits_.close());
  } else if (findings != nullptr) {
    post(visits_.observe(frame.record(*findings)));
  }
}

void Analyser::interrupt(const char* reason) {
  end_tracks(reason);
  post(visits_.close());
}

void Analyser::post(const std::vector<TrackRecord>& records) const {
  for (const TrackRecord& record : records) {
    std::string json;
    append_json(record, {}, json);
    json.pop_back();
    host().post(gst_structure_new(type_name(record), "id", G_TYPE_UINT64, guint64{record.visit.id}, "record",
                                  G_TYPE_STRING, json.c_str(), nullptr));
  }
}

}  // namespace facekit::gst
