#include "base/text.h"
#include "gst/analysis/elements.h"
#include "gst/base/analyser.h"
#include "vision/draw/canvas.h"
#include "vision/draw/redactor.h"
#include "vision/track/detect_stage.h"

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

/// Encoders write captions and a camera's private data back into the stream.
void remove_embedded_data(GstBuffer* buffer) {
  const auto remove = [](GstBuffer*, GstMeta** meta, gpointer) -> gboolean {
    const std::string_view api = g_type_name((*meta)->info->api);
    if (api == "GstVideoCaptionMetaAPI" || api == "GstVideoSEIUserDataUnregisteredMetaAPI") {
      *meta = nullptr;
    }
    return TRUE;
  };
  gst_buffer_foreach_meta(buffer, remove, nullptr);
}

std::vector<FaceId> parse_ids(const std::string& text) {
  std::vector<FaceId> ids;
  for (const std::string& word : split(text, ",; ")) {
    guint64 id = 0;
    if (g_ascii_string_to_unsigned(word.c_str(), 10, 0, G_MAXUINT64, &id, nullptr) == FALSE) {
      throw Error("keep has " + in_quotes(word) + " where a track's id belongs", Cause::kSettings);
    }
    ids.push_back(id);
  }
  return ids;
}

class FaceRedact : public Consumer {
 public:
  using Consumer::Consumer;

  struct Settings {
    RedactionStyle style = RedactorSettings().style;
    double margin = RedactorSettings().margin;
    guint hold = RedactorSettings().hold / std::chrono::milliseconds(1);
    std::string exempt;
    std::string keep;
  };

  static void declare(Properties<Settings>& properties) {
    properties.add_enum(&Settings::style, {"style", "Style", "How faces are hidden"}, style_type());
    properties.add(&Settings::margin, {"margin", "Margin", "Hidden on each side of a face, in its own sizes"},
                   0, 2);
    properties.add(
        &Settings::hold,
        {"hold", "Hold", "Milliseconds for which a face's place stays hidden after it was last seen"}, 0,
        60000);
    properties.add(
        &Settings::exempt,
        {"exempt", "Exempt", "Enrolled people to leave visible, with commas between, or * for all of them"});
    properties.add(&Settings::keep,
                   {"keep", "Keep", "Ids of replayed tracks to leave visible, with commas between"});
  }

  void configure(const Settings& settings, const Needs& /*downstream*/) {
    settings_ = {settings.style, static_cast<float>(settings.margin),
                 std::chrono::milliseconds(settings.hold), split(lowered(settings.exempt), ","),
                 parse_ids(settings.keep)};
  }

  Needs needs() const override { return {.exhaustive = true, .every_look = !settings_.exempt.empty()}; }

  /// Only what was scanned in full is shown, even outside a crop meta that a sink may ignore.
  void process(Frame& frame) override {
    const Findings* findings = frame.findings();
    replaying_ = findings != nullptr
                     ? findings->frame->replayed
                     : replaying_ || (!settings_.keep.empty() && frame.stream().analysed_upstream);
    const auto own = replaying_ ? std::optional(search(frame)) : std::nullopt;
    findings = own ? &*own : require_findings(frame, "facedetect");
    remove_embedded_data(frame.buffer());
    const bool scanned = findings != nullptr && findings->frame->exhaustive;
    const ImageView all = frame.stored_pixels(GST_MAP_READWRITE);
    if (!scanned || findings->size != all.size || findings->frame->overfull) {
      warn_once(Error(
          "frames that facedetect has not scanned for this element, or that have too many faces, are blacked "
          "out"));
      return Canvas(all).fill(Box::of(all.size), {});
    }
    black_out_around(all, findings->map(Box::of(findings->frame->size)));
    redactor_.redact(all.through(findings->map, findings->frame->size), *findings->frame, settings_);
  }

  void interrupt(const char* reason) override {
    redactor_.forget();
    if (searcher_) {
      searcher_->reset(reason);
    }
  }

  /// Tags and chapters hold cover pictures, names and places.
  OwnedMini<GstEvent> filter(OwnedMini<GstEvent> event) override {
    if (GST_EVENT_TYPE(event.get()) == GST_EVENT_TOC) {
      return nullptr;
    }
    if (GST_EVENT_TYPE(event.get()) != GST_EVENT_TAG) {
      return event;
    }
    GstTagList* tags = nullptr;
    gst_event_parse_tag(event.get(), &tags);
    GstTagList* kept = gst_tag_list_new_empty();
    gst_tag_list_set_scope(kept, gst_tag_list_get_scope(tags));
    if (const GValue* orientation = gst_tag_list_get_value_index(tags, GST_TAG_IMAGE_ORIENTATION, 0)) {
      gst_tag_list_add_value(kept, GST_TAG_MERGE_REPLACE, GST_TAG_IMAGE_ORIENTATION, orientation);
    }
    return OwnedMini<GstEvent>(gst_event_new_tag(kept));
  }

 private:
  /// Records miss small faces, those outside the zones, and frames that the analysis dropped.
  Findings search(Frame& frame) {
    if (!searcher_) {
      searcher_.emplace(DetectSettings{.tracking = false}, host().stats, [] { return FaceId{}; });
    }
    Findings findings = frame.findings() != nullptr ? *frame.findings() : frame.blank_findings();
    FrameFaces faces = *findings.frame;
    const FrameFaces found = searcher_->find(frame.image(findings, GST_MAP_READWRITE),
                                             {.tick = clock_.tick(frame.running_time(), frame.interval()),
                                              .exhaustive = true,
                                              .direction_unknown = true});
    const Affine unturned = Framing{faces.size}.turned(found.turn).map;
    for (const Detection& suspect : found.suspects) {
      faces.suspects.push_back({unturned(suspect.box), suspect.score});
    }
    faces.time = found.time;
    faces.overfull = found.overfull;
    faces.exhaustive = true;
    findings.frame = std::make_shared<const FrameFaces>(std::move(faces));
    return findings;
  }

  bool replaying_ = false;
  std::optional<DetectStage> searcher_;
  StreamClock clock_;
  RedactorSettings settings_;
  Redactor redactor_;
};

}  // namespace

const ElementInfo kFaceRedact{"faceredact",     "GstFacekitRedact",
                              "Face redaction", "Hides faces, and every frame that was not searched for them",
                              Role::kPaint,     implemented_by<FaceRedact>()};

}  // namespace facekit::gst
