#include "base/error.h"
#include "base/text.h"
#include "gst/base/analyser.h"
#include "gst/base/regions.h"
#include "gst/record/elements.h"
#include "io/recording/text_track.h"

namespace facekit::gst {
namespace {

/// For the records of another stream of the camera, whose frames have other times.
constexpr Time kOtherStream = std::chrono::milliseconds(150);

class FaceReplay : public Analyser {
 public:
  using Analyser::Analyser;

  struct Settings {
    std::string location;
    guint tolerance = 4;  ///< containers round timestamps, to a millisecond at worst
  };

  static void declare(Properties<Settings>& properties) {
    properties.add(&Settings::location,
                   {"location", "Location",
                    "A file of JSON Lines, or an MP4 or Matroska file with them as its text track"});
    properties.add(
        &Settings::tolerance,
        {"tolerance", "Tolerance", "Milliseconds by which a record's time may differ from its frame's"}, 0,
        10000);
  }

  void configure(const Settings& settings, const Needs& /*downstream*/) {
    tolerance_ = std::chrono::milliseconds(settings.tolerance);
    if (const std::string& location = settings.location; !archive_ || location != location_) {
      if (location.empty()) {
        throw Error("set location to the records", Cause::kSettings);
      }
      Archive archive = read_archive(location);
      if (archive.empty()) {
        throw Error(in_quotes(location) + " has no frame record with a time");
      }
      archive_ = std::move(archive);
      location_ = location;
      if (archive_->truncated()) {
        host().warn(Error(in_quotes(location) + " ends in part of a record, which is left out"));
      }
    }
  }

 private:
  void analyse(Frame& frame) override {
    // In MPEG-TS, MPEG-PS and FLV, stream time does not start at 0, while the running time of records does.
    const GstSegment& segment = frame.stream().segment;
    origin_ = origin_.value_or((segment.flags & GST_SEGMENT_FLAG_RESET) == 0 ? Time(segment.time) : Time{});
    const auto time = frame.stream_time();
    repeats_ = std::exchange(latest_, time) == time ? repeats_ + 1 : 0;
    const Time offset = archive_->has_stream_times() ? Time{} : *origin_;
    const Time exact = tolerance_ > std::chrono::milliseconds(Settings().tolerance)
                           ? tolerance_
                           : std::min(tolerance_, frame.interval() / 2);
    auto record = time ? archive_->find(*time - offset, exact, repeats_) : std::nullopt;
    if (time && !record) {
      record = archive_->find(*time - offset, kOtherStream);
      record = record && record->stamp.size != frame.stamp().size ? record : std::nullopt;
    }
    if (!record) {
      FACEKIT_LOG("there is no record of this frame");
      ++missed_;
      return;
    }
    matched_ = true;
    Findings findings = frame.blank_findings();
    const Box visible = findings.visible(frame.buffer());
    const Affine map = Affine::onto(record->stamp.size, visible);
    if (std::abs(map.across.x / map.down.y - 1) > 0.02F) {
      return warn_once(
          Error("the records are of a frame of another shape: replay before cropping or letterboxing",
                Cause::kPipeline));
    }
    const Size size = findings.frame->size;
    frame.update(findings, {.size = size,
                            .time = *time,
                            .faces = placed(record->faces, findings.map.inverse().after(map), size),
                            .open = std::move(record->open),
                            .replayed = true,
                            .stats = host().stats,
                            .run = host().run});
    export_regions(frame.buffer(), *frame.findings());
    export_objects(frame.buffer());
  }

  void end_tracks(const char* /*reason*/) override {
    latest_.reset();
    if (!matched_ && missed_ > 0) {
      warn_once(Error("no record in " + in_quotes(location_) + " has the time of a frame of this video"));
    }
  }

  std::optional<Time> origin_;  ///< the stream time at which the video starts
  std::optional<Time> latest_;
  std::size_t repeats_ = 0;
  std::uint64_t missed_ = 0;
  bool matched_ = false;
  Time tolerance_{};
  std::string location_;
  std::optional<Archive> archive_;
};

}  // namespace

const ElementInfo kFaceReplay{"facereplay",         "GstFacekitReplay",
                              "Face record replay", "Puts recorded faces back on the video as metadata",
                              Role::kAnalyse,       implemented_by<FaceReplay>()};

}  // namespace facekit::gst
