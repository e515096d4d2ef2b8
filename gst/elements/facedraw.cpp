#include "base/analyser.h"
#include "draw/annotator.h"
#include "elements/elements.h"
#include "record/record.h"

namespace facekit::gst {
namespace {

std::vector<GParamSpec*> draw_properties() {
  return {
      g_param_spec_boolean("labels", "Labels", "Write each face's id and attributes beside it", TRUE,
                           kSetting),
      g_param_spec_boolean("landmarks", "Landmarks", "Mark the eyes, the nose and the mouth's corners", FALSE,
                           kSetting),
  };
}

class FaceDraw : public Consumer {
 public:
  using Consumer::Consumer;

  void configure(const Settings& settings, const Needs& /*downstream*/) override {
    settings_ = {settings.flag("labels"), settings.flag("landmarks")};
  }

  void process(Frame& frame) override {
    const Findings* findings = require_findings(frame, "facedetect");
    if (findings == nullptr || findings->frame->faces.empty()) {
      return;
    }
    // Lines and letters are sized for this frame, which may be scaled from the analysed one.
    const Findings here = frame.blank_findings();
    FrameFaces faces = *here.frame;
    faces.faces = placed(findings->frame->faces, here.map.inverse().after(findings->map), faces.size);
    annotator_.draw(frame.image(here, GST_MAP_READWRITE), faces, settings_);
  }

 private:
  AnnotatorSettings settings_;
  Annotator annotator_;
};

}  // namespace

const ElementInfo kFaceDraw{"GstFacekitDraw", "Face overlay",  "Draws faces' boxes, ids and attributes",
                            Role::kPaint,     draw_properties, make_processor<FaceDraw>};

}  // namespace facekit::gst
