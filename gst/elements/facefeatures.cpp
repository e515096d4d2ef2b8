#include "base/analyser.h"
#include "core/error.h"
#include "elements/elements.h"
#include "features/describer.h"

namespace facekit::gst {
namespace {

std::vector<GParamSpec*> features_properties() {
  return {g_param_spec_string(
      "descriptors", "Descriptors",
      "Names with commas between, to compute besides those that faceattr downstream needs", nullptr,
      kSetting)};
}

class FaceFeatures : public Analyser {
 public:
  using Analyser::Analyser;

 private:
  void apply(const Settings& settings, const Needs& downstream) override {
    if (settings.text("descriptors") != names_) {
      own_ = named_descriptors(settings.text("descriptors"));
      names_ = settings.text("descriptors");
    }
    Descriptors all = downstream.descriptors;
    merge(all, own_);
    describer_.configure(all);
  }

  Descriptors descriptors() const override { return own_; }

  void analyse(Frame& frame) override {
    if (const Findings* findings = require_findings(frame, "facedetect ! facealign")) {
      if (!findings->frame->aligned) {
        throw Error("the faces are not aligned: put facealign upstream of this element");
      }
      FrameFaces faces = *findings->frame;
      describer_.describe(faces);
      frame.update(*findings, std::move(faces));
    }
  }

  std::string names_;
  Descriptors own_;
  Describer describer_;
};

}  // namespace

const ElementInfo kFaceFeatures{
    "GstFacekitFeatures", "Face descriptors",  "Computes descriptors of aligned faces",
    Role::kAnalyse,       features_properties, make_processor<FaceFeatures>};

}  // namespace facekit::gst
