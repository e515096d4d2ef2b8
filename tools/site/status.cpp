#include "tools/site/status.h"

#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/text.h"

namespace facekit::cli {
namespace {

using prometheus::MetricType;
using Labels = std::vector<prometheus::ClientMetric::Label>;

constexpr double kMostLateness = 2;  ///< seconds
constexpr double kLeastAnalysedShare = 0.5;
constexpr std::uintmax_t kLeastRoom = 50000000;

/// A name that ends in _total is a counter's.
class Families {
 public:
  void add(const std::string& name, const char* help, const Labels& labels, double value) {
    auto family = std::ranges::find(all_, "facekit_" + name, &prometheus::MetricFamily::name);
    if (family == all_.end()) {
      family = all_.insert(family, {"facekit_" + name, help,
                                    name.ends_with("_total") ? MetricType::Counter : MetricType::Gauge});
    }
    prometheus::ClientMetric& metric = family->metric.emplace_back();
    metric.label = labels;
    metric.counter.value = metric.gauge.value = value;
  }
  std::string text() const { return prometheus::TextSerializer().Serialize(all_); }

 private:
  std::vector<prometheus::MetricFamily> all_;
};

void add_camera(const CameraStatus& camera, Families& families) {
  const auto add = [&](const char* name, const char* help, auto value, Labels labels = {}) {
    labels.insert(labels.begin(), {"camera", camera.name});
    families.add(name, help, labels, static_cast<double>(value));
  };
  add("camera_up", "Whether the camera sends video", camera.up);
  add("camera_healthy", "Whether /healthz has nothing against the camera", camera.problems().empty());
  add("camera_outages_total", "Times that the video stopped", camera.outages);
  add("camera_frames_total", "Frames received", camera.frames);
  add("camera_frame_rate", "Frames received a second, of late", camera.frame_rate);
  add("recording_up", "Whether video can be written", !camera.recording_fails);
  add("recorded_frames_total", "Frames that are on the disk", camera.recorded);
  add("lost_frames_total", "Frames that could not be written", camera.lost);
  if (!camera.analysed) {
    return;
  }
  add("analysed_frames_total", "Frames analysed", camera.analysed_frames);
  add("analysis_frame_rate", "Frames analysed a second, of late", camera.analysed_rate);
  add("analysis_lateness_seconds", "How long after its arrival the latest frame was analysed",
      camera.lateness);
  add("analysis_failures_total", "Times that the analysis failed and was started anew",
      camera.analysis_failures);
  add("picture_black", "Whether the picture is black", camera.black);
  add("picture_frozen", "Whether the picture is frozen", camera.frozen);
  add("visitors", "Visits that are under way", camera.present);
  add("visits_total", "Visits that have ended", camera.visits);
  for (const auto& [way, count] : camera.crossings) {
    add("crossings_total", "Crossings in those visits", count,
        {{"line", way.first}, {"direction", way.second}});
  }
  for (const auto& [kind, broker] : camera.brokers) {
    const Labels labels{{"broker", kind}};
    add("broker_up", "Whether the broker is connected", broker.connected, labels);
    add("broker_published_total", "Records that the broker acknowledged", broker.published, labels);
    add("broker_dropped_total", "Records that were given up", broker.dropped, labels);
    add("broker_waiting", "Records that the broker has yet to acknowledge", broker.waiting, labels);
  }
}

}  // namespace

std::vector<std::string> CameraStatus::problems() const {
  std::vector<std::string> found;
  const auto note = [&](bool wrong, const std::string& words) {
    if (wrong) {
      found.push_back(words);
    }
  };
  note(!up, "down: " + cause);
  note(recording_fails, "video cannot be written to the disk");
  note(!sub_stream_fault.empty(), "the analysed stream is down: " + sub_stream_fault);
  note(analysed && settled && analysed_rate < kLeastAnalysedShare * offered_rate,
       "the analysis has a frame rate of " + fixed(analysed_rate, 1) + ", and the camera of " +
           fixed(offered_rate, 1));
  note(lateness > kMostLateness, "the analysis is " + fixed(lateness, 0) + " s late");
  note(black, "the picture is black");
  note(frozen, "the picture is frozen");
  for (const auto& [kind, broker] : brokers) {
    note(broker.connected == 0, "the " + kind + " broker is not connected");
  }
  return found;
}

std::vector<std::string> DiskStatus::problems() const {
  std::vector<std::string> found;
  if (capacity > 0 && available < std::min(kLeastRoom, capacity / 20)) {
    found.emplace_back("the disk is full");
  }
  if (!fault.empty()) {
    found.push_back(fault);
  }
  return found;
}

std::string metrics_of(const SiteStatus& site) {
  Families families;
  for (const CameraStatus& camera : site.cameras) {
    add_camera(camera, families);
  }
  const DiskStatus& disk = site.disk;
  families.add("disk_size_bytes", "Of the folder's file system", {}, static_cast<double>(disk.capacity));
  families.add("disk_free_bytes", "Room that is left there", {}, static_cast<double>(disk.available));
  families.add("stored_bytes", "Video, records and snapshots", {}, static_cast<double>(disk.stored));
  families.add("deleted_fragments_total", "Fragments that retention has deleted", {},
               static_cast<double>(disk.deleted));
  return families.text();
}

std::pair<std::string, bool> health_of(const SiteStatus& site) {
  std::vector<std::string> problems = site.disk.problems();
  for (const CameraStatus& camera : site.cameras) {
    for (const std::string& problem : camera.problems()) {
      problems.push_back(camera.name + ": " + problem);
    }
  }
  const nlohmann::ordered_json health{{"status", problems.empty() ? "ok" : "faulty"}, {"problems", problems}};
  return {health.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n", problems.empty()};
}

}  // namespace facekit::cli
