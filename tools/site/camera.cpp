#include "tools/site/camera.h"

#include "records/json_reader.h"
#include "tools/live/log.h"

namespace facekit::cli {
namespace {

using namespace std::chrono_literals;
using gst::count_of;
using gst::element_named;

constexpr auto kRateWindow = 5s;
/// A slow disk holds up neither the camera nor the analysis.
constexpr const char* kBeforeDisk =
    " ! queue silent=true max-size-buffers=0 max-size-time=0 max-size-bytes=64000000 ! ";

}  // namespace

gst::OwnedPipeline pipeline_of(const CameraPlan& plan, bool unattended) {
  std::string line = plan.source + " name=camera " + plan.recorder +
                     " name=recorder camera.video ! tee name=video video." + kBeforeDisk + "recorder.video";
  if (plan.sound) {
    line += std::string(" camera.audio") + kBeforeDisk + "recorder.audio";
  }
  if (!plan.analysis.empty()) {
    line += " " +
            (plan.sub_stream.empty() ? "video." : plan.sub_stream + " name=sub-stream sub-stream.video") +
            " ! faceanalysis name=analysis analysis=" + gst::launch_value(plan.analysis) +
            (unattended ? " required=false" : "");
  }
  return gst::parse_pipeline(line);
}

void Camera::observe(GstMessage* message) {
  const GstStructure* fields = gst_message_get_structure(message);
  const std::string_view kind = gst_structure_get_name(fields);
  const std::scoped_lock lock(mutex_);
  if (kind == "camera-state") {
    const bool main = g_str_equal(GST_MESSAGE_SRC_NAME(message), "camera") != FALSE;
    (main ? heard_.cause : heard_.sub_stream_fault) = gst_structure_get_string(fields, "cause");
  } else if (kind == "track_start") {
    ++heard_.present;
  } else if (kind == "track_end") {
    --heard_.present;
    ++heard_.visits;
    for (const TimedCrossing& crossing :
         read_track(gst_structure_get_string(fields, "record")).first.visit.crossings) {
      ++heard_.crossings[{crossing.name, crossing.inward ? "in" : "out"}];
    }
  }
}

void Camera::start() {
  run_.reset();
  next_start_ = Clock::now() + 2s;
  try {
    if (!tenancy_) {
      tenancy_.emplace(plan_);
    }
    run_.emplace(plan_.name, pipeline_of(plan_, true), [this](GstMessage* message) { observe(message); });
    run_->start();
  } catch (const Error& error) {
    const std::scoped_lock lock(mutex_);
    if (std::exchange(heard_.cause, error.what()) != error.what()) {
      log(plan_.name, "error", error.what());
    }
  }
}

void Camera::read_elements(CameraStatus& status) {
  const auto source = element_named(run_->pipeline(), "camera");
  const auto recorder = element_named(run_->pipeline(), "recorder");
  const auto analysis = element_named(run_->pipeline(), "analysis");
  const auto offering = element_named(run_->pipeline(), plan_.sub_stream.empty() ? "camera" : "sub-stream");
  const auto inner = analysis ? gst::pipeline_within(analysis.get()) : nullptr;
  const auto watch = element_named(inner.get(), "watch");
  status.up = count_of(source, "up") > 0;
  status.outages = count_of(source, "outages");
  status.frames = count_of(source, "frames");
  status.recorded = count_of(recorder, "frames");
  status.lost = count_of(recorder, "lost");
  status.recording_fails = count_of(recorder, "failing") > 0;
  status.analysis_failures = count_of(analysis, "failures");
  status.lateness = static_cast<double>(count_of(watch, "lateness")) / 1000;
  status.black = count_of(watch, "black") > 0;
  status.frozen = count_of(watch, "frozen") > 0;
  for (const char* kind : {"mqtt", "kafka"}) {
    if (const auto sink = element_named(inner.get(), kind)) {
      status.brokers[kind] = {count_of(sink, "connected"), count_of(sink, "published"),
                              count_of(sink, "dropped"), count_of(sink, "waiting")};
    }
  }
  status.analysed_frames = count_of(watch, "frames");
  const Reading now{Clock::now(), status.frames, count_of(offering, "frames"), status.analysed_frames};
  std::erase_if(readings_, [&](const Reading& old) {
    return now.time - old.time > kRateWindow || old.received > now.received || old.analysed > now.analysed ||
           !(status.up || count_of(offering, "up") > 0);
  });
  readings_.push_back(now);
  const Reading& then = readings_.front();
  const double span = std::max(seconds(now.time - then.time), 1e-3F);
  status.settled = now.time - then.time > kRateWindow - 1s;
  status.frame_rate = static_cast<double>(now.received - then.received) / span;
  status.offered_rate = static_cast<double>(now.offered - then.offered) / span;
  status.analysed_rate = static_cast<double>(now.analysed - then.analysed) / span;
}

CameraStatus Camera::tend() {
  if ((!run_ || run_->over()) && Clock::now() >= next_start_) {
    start();
  } else if (tenancy_ && !tenancy_->holds()) {
    tenancy_->try_again();
  }
  std::unique_lock lock(mutex_);
  CameraStatus status = heard_;
  lock.unlock();
  status.name = plan_.name;
  status.analysed = !plan_.analysis.empty();
  if (run_ && !run_->over()) {
    read_elements(status);
  } else if (run_) {
    status.cause = "its pipeline stopped; see the log";
  }
  return status;
}

void Camera::request_end() {
  deadline_ = Clock::now() + 15s;
  if (run_) {
    run_->request_end();
  }
}

bool Camera::has_ended() const { return !run_ || run_->over() || Clock::now() > deadline_; }

}  // namespace facekit::cli
