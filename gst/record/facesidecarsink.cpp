#include <algorithm>

#include "gst/base/recorder.h"
#include "gst/record/elements.h"
#include "gst/record/fragments.h"
#include "io/sidecars.h"

namespace facekit::gst {
namespace {

/// A moment in an earlier fragment has only its `utc`.
void rebase(Stamp& stamp, Time origin) {
  stamp.pts = stamp.running_time =
      stamp.running_time >= origin ? std::optional(*stamp.running_time - origin) : std::nullopt;
}

class FaceSidecarSink : public Recorder {
 public:
  using Recorder::Recorder;

  struct Settings : RecorderSettings {
    std::string splitter;
  };

  static void declare(Properties<Settings>& properties) {
    properties.add(
        &Settings::splitter,
        {"splitter", "Splitter",
         "The name of the facerecordsink or splitmuxsink, if the pipeline has several; read at start",
         kStartSetting});
    declare_source_id(properties);
    declare_records(properties);
  }

  void configure(const Settings& settings, const Needs& downstream) {
    Recorder::configure(settings, downstream);

    if (watch_ || recording_) {
      return;
    }
    const Owned<GstElement> splitter = find_splitter(host().element, settings.splitter);
    if (g_str_equal(G_OBJECT_TYPE_NAME(splitter.get()), kFaceRecordSink.type_name) != FALSE) {
      recording_ = recording_of(splitter.get());
      recording_->expect_records();
    } else {
      // The listener may still be running on the muxer's thread when this processor is gone.
      const std::shared_ptr<GstElement> element(GST_ELEMENT(gst_object_ref(host().element)),
                                                gst_object_unref);
      watch_.emplace(splitter, [sidecars = sidecars_, element](const std::string& path, Time start) {
        try {
          sidecars->begin_fragment(path, start);
        } catch (const std::exception&) {
          post_fault(element.get(), GST_MESSAGE_WARNING, current_error());
        }
      });
    }
  }

 private:
  void write(const std::vector<TrackRecord>& tracks, const FrameRecord* frame) override {
    std::optional<FrameRecord> kept;
    if (frame != nullptr) {
      kept = *frame;
      for (Face& face : kept->faces) {
        face.look.reset();
        face.features.clear();
      }
    }
    const auto render = [tracks = tracks, kept, settings = wanted()](Time origin) {
      auto moved_tracks = tracks;
      auto moved = kept;
      for (auto& [type, stamp, visit] : moved_tracks) {
        std::ranges::for_each(std::array{&stamp, &visit.first, &visit.last, &visit.best},
                              [&](Stamp* moment) { rebase(*moment, origin); });
        std::ranges::for_each(visit.crossings,
                              [&](TimedCrossing& crossing) { rebase(crossing.stamp, origin); });
      }
      if (moved) {
        rebase(moved->stamp, origin);
      }
      return settings.json(moved_tracks, moved ? &*moved : nullptr);
    };
    if (const auto time = (frame != nullptr ? frame->stamp : tracks[0].stamp).running_time) {
      try {
        recording_ ? recording_->add_records(*time, render) : sidecars_->write(*time, render);
      } catch (const Error& error) {
        // One warning stands for all files that fail for one cause within a minute of each other.
        if (!failed_ || *time - failed_->first > std::chrono::minutes(1) ||
            failed_->second != error.cause()) {
          host().warn(error.within("records are left out"));
        }
        failed_ = {*time, error.cause()};
      }
    }
  }

  std::shared_ptr<Sidecars> sidecars_ = std::make_shared<Sidecars>();
  std::optional<FragmentWatch> watch_;
  std::shared_ptr<Recording> recording_;
  std::optional<std::pair<Time, Cause>> failed_;
};

}  // namespace

const ElementInfo kFaceSidecarSink{"facesidecarsink",
                                   "GstFacekitSidecarSink",
                                   "Face record sidecars",
                                   "Writes the records of each fragment of a recording to a file beside it",
                                   Role::kSink,
                                   implemented_by<FaceSidecarSink>()};

}  // namespace facekit::gst
