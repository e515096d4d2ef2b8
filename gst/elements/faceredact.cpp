#include "base/analyser.h"
#include "core/text.h"
#include "draw/canvas.h"
#include "draw/redactor.h"
#include "elements/elements.h"

namespace facekit::gst {
namespace {

GType style_type() {
  static constexpr std::array<GEnumValue, 4> kValues{{
      {static_cast<int>(RedactionStyle::kBlur), "Smooth away all detail", "blur"},
      {static_cast<int>(RedactionStyle::kPixelate), "A few large blocks", "pixelate"},
      {static_cast<int>(RedactionStyle::kFill), "Black", "fill"},
  }};
  static const GType kType = g_enum_register_static("GstFacekitRedactionStyle", kValues.data());
  return kType;
}

std::vector<GParamSpec*> redact_properties() {
  const RedactorSettings defaults;
  return {
      g_param_spec_enum("style", "Style", "How faces are hidden", style_type(), 0, kSetting),
      g_param_spec_double("margin", "Margin", "Hidden on each side of a face, in its own sizes", 0, 2,
                          defaults.margin, kSetting),
      g_param_spec_uint("hold", "Hold",
                        "Milliseconds for which a face's place stays hidden after it was last seen", 0, 60000,
                        defaults.hold / std::chrono::milliseconds(1), kSetting),
      g_param_spec_string("exempt", "Exempt",
                          "Enrolled people to leave visible, with commas between, or * for all of them",
                          nullptr, kSetting),
  };
}

void black_out_around(const ImageView& all, const Box& shown) {
  const Box whole = Box::of(all.size);
  for (const Box& side :
       {Box{0, 0, whole.width, shown.y}, Box{0, shown.bottom(), whole.width, whole.height - shown.bottom()},
        Box{0, 0, shown.x, whole.height}, Box{shown.right(), 0, whole.width - shown.right(), whole.height}}) {
    if (!side.empty()) {
      Canvas(all).fill(side, {});
    }
  }
}

class FaceRedact : public Consumer {
 public:
  using Consumer::Consumer;

  void configure(const Settings& settings, const Needs& /*downstream*/) override {
    settings_ = {settings.choice<RedactionStyle>("style"), settings.number<float>("margin"),
                 std::chrono::milliseconds(settings.number<int>("hold")),
                 split(lowered(settings.text("exempt")), ",")};
  }

  Needs needs() const override { return {.exhaustive = true}; }

  /// Only what was scanned in full is shown, even outside a crop meta that a sink may ignore.
  void process(Frame& frame) override {
    const Findings* findings = require_findings(frame, "facedetect");
    const bool scanned = findings != nullptr && findings->frame->exhaustive;
    const ImageView all = frame.stored_pixels(GST_MAP_READWRITE);
    if (!scanned || findings->size != all.size || findings->frame->overfull) {
      warn_once(
          "frames that facedetect has not scanned for this element, or that have too many faces, are blacked "
          "out");
      return Canvas(all).fill(Box::of(all.size), {});
    }
    black_out_around(all, findings->map(Box::of(findings->frame->size)));
    redactor_.redact(all.through(findings->map, findings->frame->size), *findings->frame, settings_);
  }

  void interrupt() override { redactor_.forget(); }

 private:
  RedactorSettings settings_;
  Redactor redactor_;
};

}  // namespace

const ElementInfo kFaceRedact{
    "GstFacekitRedact", "Face redaction",  "Hides faces, and every frame that was not searched for them",
    Role::kPaint,       redact_properties, make_processor<FaceRedact>};

}  // namespace facekit::gst
