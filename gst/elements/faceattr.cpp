#include "base/analyser.h"
#include "classify/attributer.h"
#include "core/error.h"
#include "elements/elements.h"

namespace facekit::gst {
namespace {

/// After a change of model, frames that are already queued lack its descriptors.
constexpr int kPatience = 250;

std::vector<GParamSpec*> attr_properties() {
  return {
      g_param_spec_string("model", "Model", "A shipped model's name or a path", "default", kSetting),
      g_param_spec_string("attributes", "Attributes",
                          "Names with commas between; by default all that the model has", nullptr, kSetting),
      g_param_spec_double("min-confidence", "Minimum confidence",
                          "An attribute of lower confidence is left out", 0, 1, 0, kSetting),
  };
}

class FaceAttr : public Analyser {
 public:
  using Analyser::Analyser;

 private:
  void apply(const Settings& settings, const Needs& /*downstream*/) override {
    attributer_.configure(
        {settings.text("model"), settings.text("attributes"), settings.number<float>("min-confidence")});
  }

  Descriptors descriptors() const override { return attributer_.descriptors(); }

  void analyse(Frame& frame) override {
    const Findings* findings = require_findings(frame, "facedetect ! facealign ! facefeatures");
    if (findings == nullptr) {
      return;
    }
    if (!findings->frame->described) {
      throw Error(std::string("the faces have no descriptors: put ") +
                  (findings->frame->aligned ? "" : "facealign ! ") + "facefeatures upstream of this element");
    }
    FrameFaces faces = *findings->frame;
    incomplete_frames_ = attributer_.classify(faces) ? 0 : incomplete_frames_ + 1;
    if (incomplete_frames_ == (frame.stream().analysed_upstream ? kPatience : 1)) {
      warn_once(
          "the faces lack this model's descriptors: name them in facefeatures, or link it to this element");
    }
    frame.update(*findings, std::move(faces));
  }

  Attributer attributer_;
  int incomplete_frames_ = 0;
};

}  // namespace

const ElementInfo kFaceAttr{
    "GstFacekitAttr", "Face attributes", "Classifies faces and gathers the evidence along each track",
    Role::kAnalyse,   attr_properties,   make_processor<FaceAttr>};

}  // namespace facekit::gst
