#include "base/error.h"
#include "gst/analysis/elements.h"
#include "gst/base/analyser.h"
#include "gst/base/regions.h"
#include "vision/classify/attributer.h"

namespace facekit::gst {
namespace {

/// After a change of model, frames that are already queued lack its descriptors.
constexpr int kPatience = 250;

class FaceAttr : public Analyser {
 public:
  using Analyser::Analyser;

  struct Settings {
    std::string model = AttributerSettings().model;
    std::string attributes;
    double min_confidence = 0;
  };

  static void declare(Properties<Settings>& properties) {
    properties.add(&Settings::model, {"model", "Model", "A shipped model's name or a path"});
    properties.add(&Settings::attributes, {"attributes", "Attributes",
                                           "Names with commas between; by default all that the model has"});
    properties.add(&Settings::min_confidence,
                   {"min-confidence", "Minimum confidence", "An attribute of lower confidence is left out"},
                   0, 1);
  }

  void configure(const Settings& settings, const Needs& /*downstream*/) {
    attributer_.configure({settings.model, settings.attributes, static_cast<float>(settings.min_confidence)});
  }

 private:
  bool outdated() const override { return attributer_.outdated(); }
  Descriptors descriptors() const override { return attributer_.descriptors(); }

  void analyse(Frame& frame) override {
    const Findings* findings = require_findings(frame, "facedetect ! facealign ! facefeatures");
    if (findings == nullptr) {
      return;
    }
    if (!findings->frame->described) {
      throw Error(std::string("the faces have no descriptors: put ") +
                      (findings->frame->aligned ? "" : "facealign ! ") +
                      "facefeatures upstream of this element",
                  Cause::kPipeline);
    }
    const auto before = findings->frame;
    FrameFaces faces = *before;
    incomplete_frames_ = attributer_.classify(faces) ? 0 : incomplete_frames_ + 1;
    if (incomplete_frames_ == (frame.stream().analysed_upstream ? kPatience : 1)) {
      warn_once(Error(
          "the faces lack this model's descriptors: name them in facefeatures, or link it to this element",
          Cause::kPipeline));
    }
    frame.update(*findings, std::move(faces));
    export_attributes(frame.buffer(), before.get());
  }

  Attributer attributer_;
  int incomplete_frames_ = 0;
};

}  // namespace

const ElementInfo kFaceAttr{"faceattr",        "GstFacekitAttr",
                            "Face attributes", "Classifies faces and gathers the evidence along each track",
                            Role::kAnalyse,    implemented_by<FaceAttr>()};

}  // namespace facekit::gst
