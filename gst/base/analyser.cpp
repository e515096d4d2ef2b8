#include "base/analyser.h"

#include <algorithm>

#include "base/regions.h"
#include "core/error.h"
#include "record/json.h"

namespace facekit::gst {

const Findings* Consumer::require_findings(const Frame& frame, const char* element) {
  const Findings* findings = frame.findings();
  if (findings == nullptr && !frame.stream().analysed_upstream) {
    throw Error(std::string("no faces were looked for: put ") + element + " upstream of this element");
  }
  if (findings == nullptr) {
    warn_once(
        "frames come without faces: an element upstream drops the faces, as cropping, flipping and "
        "letterboxing do, or facereplay has no record of them");
  }
  return findings;
}

void Consumer::warn_once(const std::string& text) {
  if (std::ranges::find(warnings_, text) == warnings_.end()) {
    host_.warn(warnings_.emplace_back(text));
  }
}

void Analyser::configure(const Settings& settings, const Needs& downstream) {
  posts_tracks_ = !downstream.posts_tracks;
  apply(settings, downstream);
}

void Analyser::process(Frame& frame) {
  analyse(frame);
  const Findings* findings = frame.findings();
  if (!posts_tracks_) {
    post(visits_.close());
  } else if (findings != nullptr) {
    export_analytics(frame.buffer(), *findings);
    post(visits_.observe(frame.record(*findings)));
  }
}

void Analyser::interrupt() {
  end_tracks();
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
