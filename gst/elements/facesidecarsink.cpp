#include <algorithm>

#include "base/fragments.h"
#include "base/recorder.h"
#include "elements/elements.h"
#include "record/sidecars.h"

namespace facekit::gst {
namespace {

std::vector<GParamSpec*> sidecarsink_properties() {
  return {
      g_param_spec_string("splitter", "Splitter",
                          "The name of the splitmuxsink, if the pipeline has several; read at start", nullptr,
                          kStartSetting),
      source_id_property(),
      records_property(RecordKinds().flags),
  };
}

/// A moment in an earlier fragment has only its `utc`.
void rebase(Stamp& stamp, Time origin) {
  stamp.pts = stamp.running_time =
      stamp.running_time >= origin ? std::optional(*stamp.running_time - origin) : std::nullopt;
}

class FaceSidecarSink : public Recorder {
 public:
  using Recorder::Recorder;

  void configure(const Settings& settings, const Needs& downstream) override {
    Recorder::configure(settings, downstream);
    kinds_ = {settings.number<guint>("records")};
    if (!watch_) {
      // The listener may still be running on the muxer's thread when this processor is gone.
      const std::shared_ptr<GstElement> element(GST_ELEMENT(gst_object_ref(host().element)),
                                                gst_object_unref);
      watch_.emplace(host().element, settings.text("splitter"),
                     [sidecars = sidecars_, element](const std::string& path, Time start) {
                       guarded(element.get(), [&] { sidecars->begin_fragment(path, start); });
                     });
    }
  }

 private:
  void write(const std::vector<TrackRecord>& tracks, const FrameRecord* frame) override {
    auto kept = frame != nullptr ? std::optional(*frame) : std::nullopt;
    for (Face& face : kept ? std::span(kept->faces) : std::span<Face>()) {
      face.look.reset();
      face.features.clear();
    }
    const auto render = [tracks = tracks, kept, kinds = kinds_, name = source()](Time origin) {
      auto moved_tracks = tracks;
      auto moved = kept;
      for (auto& [type, stamp, visit] : moved_tracks) {
        std::ranges::for_each(std::array{&stamp, &visit.first, &visit.last, &visit.best},
                              [&](Stamp* moment) { rebase(*moment, origin); });
      }
      if (moved) {
        rebase(moved->stamp, origin);
      }
      return kinds.json(moved_tracks, moved ? &*moved : nullptr, name);
    };
    if (const auto time = (frame != nullptr ? frame->stamp : tracks[0].stamp).running_time) {
      sidecars_->write(*time, render);
    }
  }

  RecordKinds kinds_;
  std::shared_ptr<Sidecars> sidecars_ = std::make_shared<Sidecars>();
  std::optional<FragmentWatch> watch_;
};

}  // namespace

const ElementInfo kFaceSidecarSink{"GstFacekitSidecarSink",
                                   "Face record sidecars",
                                   "Writes the records of each splitmuxsink fragment to a file beside it",
                                   Role::kSink,
                                   sidecarsink_properties,
                                   make_processor<FaceSidecarSink>};

}  // namespace facekit::gst
