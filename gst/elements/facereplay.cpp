#include "base/analyser.h"
#include "base/regions.h"
#include "base/text_track.h"
#include "core/error.h"
#include "core/text.h"
#include "elements/elements.h"

namespace facekit::gst {
namespace {

/// Containers round timestamps, to a millisecond at worst.
constexpr Time kTolerance = std::chrono::milliseconds(4);

std::vector<GParamSpec*> replay_properties() {
  return {g_param_spec_string("location", "Location",
                              "A file of JSON Lines, or an MP4 or Matroska file with them as its text track",
                              nullptr, kSetting)};
}

class FaceReplay : public Analyser {
 public:
  using Analyser::Analyser;

 private:
  void apply(const Settings& settings, const Needs& /*downstream*/) override {
    if (const std::string& location = settings.text("location"); !archive_ || location != location_) {
      if (location.empty()) {
        throw Error("set location to the records");
      }
      archive_ = read_archive(location_ = location);
      if (archive_->empty()) {
        throw Error(in_quotes(location) + " has no frame record with a time");
      }
      if (archive_->truncated()) {
        host().warn(in_quotes(location) + " ends in part of a record, which is left out");
      }
    }
  }

  void analyse(Frame& frame) override {
    const auto time = frame.stream_time();
    auto record = time ? archive_->find(*time, std::min(kTolerance, frame.interval() / 2)) : std::nullopt;
    if (!record) {
      return;
    }
    Findings findings = frame.blank_findings();
    const Box visible = findings.visible(frame.buffer());
    const Affine map = Affine::onto(record->stamp.size, visible);
    if (std::abs(map.across.x / map.down.y - 1) > 0.02F) {
      return warn_once("the records are of a frame of another shape: replay before cropping or letterboxing");
    }
    const Size size = findings.frame->size;
    frame.update(findings, {.size = size,
                            .time = *time,
                            .faces = placed(record->faces, findings.map.inverse().after(map), size),
                            .open = std::move(record->open),
                            .stats = host().stats});
    export_regions(frame.buffer(), *frame.findings());
  }

  std::string location_;
  std::optional<Archive> archive_;
};

}  // namespace

const ElementInfo kFaceReplay{
    "GstFacekitReplay", "Face record replay", "Puts recorded faces back on the video as metadata",
    Role::kAnalyse,     replay_properties,    make_processor<FaceReplay>};

}  // namespace facekit::gst
