#include "gst/base/analyser.h"
#include "gst/draw/elements.h"
#include "records/record.h"
#include "vision/draw/overlay/annotator.h"

namespace facekit::gst {
namespace {

class FaceDraw : public Consumer {
 public:
  using Consumer::Consumer;

  using Settings = AnnotatorSettings;

  static void declare(Properties<Settings>& properties) {
    properties.add(&Settings::labels, {"labels", "Labels", "Write each face's id and attributes beside it"});
    properties.add(&Settings::landmarks,
                   {"landmarks", "Landmarks", "Mark the eyes, the nose and the mouth's corners"});
  }

  void configure(const Settings& settings, const Needs& /*downstream*/) { settings_ = settings; }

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

const ElementInfo kFaceDraw{"facedraw",     "GstFacekitDraw",
                            "Face overlay", "Draws faces' boxes, ids and attributes",
                            Role::kPaint,   implemented_by<FaceDraw>()};

}  // namespace facekit::gst
