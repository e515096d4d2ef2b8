#include "base/error.h"
#include "gst/analysis/elements.h"
#include "gst/base/analyser.h"
#include "vision/features/describer.h"

namespace facekit::gst {
namespace {

class FaceFeatures : public Analyser {
 public:
  using Analyser::Analyser;

  struct Settings {
    std::string descriptors;
  };

  static void declare(Properties<Settings>& properties) {
    properties.add(&Settings::descriptors,
                   {"descriptors", "Descriptors",
                    "Names with commas between, to compute besides those that faceattr downstream needs"});
  }

  void configure(const Settings& settings, const Needs& downstream) {
    if (settings.descriptors != names_) {
      own_ = named_descriptors(settings.descriptors);
      names_ = settings.descriptors;
    }
    Descriptors all = downstream.descriptors;
    merge(all, own_);
    describer_.configure(all);
  }

 private:
  Descriptors descriptors() const override { return own_; }

  void analyse(Frame& frame) override {
    if (const Findings* findings = require_findings(frame, "facedetect ! facealign")) {
      if (!findings->frame->aligned) {
        throw Error("the faces are not aligned: put facealign upstream of this element", Cause::kPipeline);
      }
      FrameFaces faces = *findings->frame;
      try {
        describer_.describe(faces);
      } catch (const Error& error) {  // a user's network may fail on one face
        warn_once(error.within("some faces are not described"));
        faces.described = true;
      }
      frame.update(*findings, std::move(faces));
    }
  }

  std::string names_;
  Descriptors own_;
  Describer describer_;
};

}  // namespace

const ElementInfo kFaceFeatures{"facefeatures",     "GstFacekitFeatures",
                                "Face descriptors", "Computes descriptors of aligned faces",
                                Role::kAnalyse,     implemented_by<FaceFeatures>()};

}  // namespace facekit::gst
