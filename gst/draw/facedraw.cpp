#include <algorithm>

#include "gst/base/consumer.h"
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
    properties.add(&Settings::markings,
                   {"markings", "Markings", "Draw facedetect's zones and lines, with their counts"});
  }

  void configure(const Settings& settings, const Needs& /*downstream*/) { settings_ = settings; }

  void process(Frame& frame) override {
    const Findings* findings = require_findings(frame, "facedetect");
    if (findings == nullptr || (findings->frame->faces.empty() && !findings->frame->markings)) {
      return;
    }
    // Lines and letters are sized for this frame, which may be scaled or cropped from the analysed one.
    const float scale = std::max(length(findings->map.across), length(findings->map.down));
    const Affine scaled = findings->map.after(Affine::scaling(1 / scale, 1 / scale));
    const Box shown = scaled.inverse()(findings->visible(frame.buffer()));
    FrameFaces faces{
        .size = {static_cast<int>(std::lround(shown.width)), static_cast<int>(std::lround(shown.height))}};
    const Findings here{std::make_shared<const FrameFaces>(faces),
                        scaled.after(Affine::shift({shown.x, shown.y})), findings->size};
    const Affine to_here = here.map.inverse().after(findings->map);
    faces.faces = placed(findings->frame->faces, to_here, faces.size);
    if (findings->frame->markings) {
      auto markings = *findings->frame->markings;
      for (Marking& marking : markings) {
        std::ranges::transform(marking.points, marking.points.begin(), to_here);
      }
      faces.markings = std::make_shared<const std::vector<Marking>>(std::move(markings));
    }
    FACEKIT_LOG("drawing %zu faces", faces.faces.size());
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
