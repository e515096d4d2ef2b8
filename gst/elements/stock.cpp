#include "elements/stock.h"

#include <utility>

#include "draw/canvas.h"

namespace facekit::gst {
namespace {

constexpr int kStockMinSize = 30;
constexpr int kStockNeighbours = 3;
constexpr double kStockScaleFactor = 1.25;
constexpr std::array kPartProfiles{"nose-profile", "mouth-profile", "eyes-profile"};

GType updates_type() {
  static constexpr std::array<GEnumValue, 5> kValues{
      {{0, "On every frame", "every_frame"},
       {1, "When the first face appears, and when the last one goes", "on_change"},
       {2, "On every frame that has a face", "on_face"},
       {3, "Never", "none"}}};
  static const GType kType = g_enum_register_static("GstFacekitUpdates", kValues.data());
  return kType;
}

GType flags_type() {
  static constexpr std::array<GFlagsValue, 2> kValues{{{1, "Canny pruning", "do-canny-pruning"}}};
  static const GType kType = g_flags_register_static("GstFacekitCascadeFlags", kValues.data());
  return kType;
}

GstStructure* message_of(const Frame& frame, const std::vector<Face>& faces) {
  const auto clock_time = [](std::optional<Time> time) {
    return time ? static_cast<guint64>(time->count()) : GST_CLOCK_TIME_NONE;
  };
  GstStructure* message = gst_structure_new(
      "facedetect", "timestamp", G_TYPE_UINT64, GST_BUFFER_PTS(frame.buffer()), "stream-time", G_TYPE_UINT64,
      clock_time(frame.stream_time()), "running-time", G_TYPE_UINT64, clock_time(frame.running_time()),
      "duration", G_TYPE_UINT64, GST_BUFFER_DURATION(frame.buffer()), nullptr);
  GValue list = G_VALUE_INIT;
  g_value_init(&list, GST_TYPE_LIST);
  for (const Face& face : faces) {
    const auto pixel = [](float position) { return static_cast<guint>(std::lround(position)); };
    const Box& box = face.box;
    GValue item = G_VALUE_INIT;
    g_value_take_boxed(
        g_value_init(&item, GST_TYPE_STRUCTURE),
        gst_structure_new("face", "x", G_TYPE_UINT, pixel(box.x), "y", G_TYPE_UINT, pixel(box.y), "width",
                          G_TYPE_UINT, pixel(box.right()) - pixel(box.x), "height", G_TYPE_UINT,
                          pixel(box.bottom()) - pixel(box.y), nullptr));
    gst_value_list_append_and_take_value(&list, &item);
  }
  gst_structure_take_value(message, "faces", &list);
  return message;
}

}  // namespace

std::vector<GParamSpec*> StockBehaviour::properties() {
  std::vector<GParamSpec*> all{
      g_param_spec_enum("updates", "Updates", "When to post the facedetect message", updates_type(), 0,
                        kSetting),
      g_param_spec_boolean("display", "Display", "Outline the faces in the video", FALSE, kSetting),
      g_param_spec_string("profile", "Profile", "A Haar cascade's file; setting it selects method=haar",
                          nullptr, kSetting),
      g_param_spec_double("scale-factor", "Scale factor",
                          "For Haar cascades: the step from one window size to the next", 1.1, 10,
                          kStockScaleFactor, kSetting),
      g_param_spec_int("min-neighbors", "Minimum neighbours",
                       "For Haar cascades: a face needs more windows than this", 0, G_MAXINT,
                       kStockNeighbours, kSetting),
      g_param_spec_int("min-size-width", "Minimum width", "As min-size, with a profile or if changed", 0,
                       G_MAXINT, kStockMinSize, kSetting),
      g_param_spec_int("min-size-height", "Minimum height", "As min-size, with a profile or if changed", 0,
                       G_MAXINT, kStockMinSize, kSetting),
      g_param_spec_int("min-stddev", "Minimum deviation",
                       "A frame whose brightness deviates less is taken to have no faces", 0, 255, 0,
                       kSetting),
      g_param_spec_flags("flags", "Flags", "Has no effect on cascades in OpenCV's current format",
                         flags_type(), 1, kSetting),
  };
  for (const char* name : kPartProfiles) {
    all.push_back(
        g_param_spec_string(name, name, "Has no effect: the meta has the landmarks", nullptr, kSetting));
  }
  return all;
}

std::string StockBehaviour::configure(const Settings& settings, FinderSettings& finder) {
  updates_ = settings.choice<Updates>("updates");
  display_ = settings.flag("display");
  finder.min_deviation = settings.number<float>("min-stddev");
  const bool profile = !settings.text("profile").empty();
  const auto in_use = [&](const char* name, double usual) {
    return profile || settings.number<double>(name) != usual;
  };
  if (profile) {
    finder.detector.method = Method::kHaar;
    finder.detector.model = settings.text("profile");
  }
  if (finder.min_size == 0 &&
      (in_use("min-size-width", kStockMinSize) || in_use("min-size-height", kStockMinSize))) {
    finder.min_size =
        std::clamp(std::max(settings.number<int>("min-size-width"), settings.number<int>("min-size-height")),
                   1, kMaxSide);
  }
  if (finder.detector.method == Method::kHaar && in_use("scale-factor", kStockScaleFactor)) {
    finder.detector.haar_step = settings.number<float>("scale-factor");
  }
  if (finder.detector.method == Method::kHaar && in_use("min-neighbors", kStockNeighbours) &&
      finder.threshold == FinderSettings().threshold) {
    finder.threshold = haar_score(settings.number<float>("min-neighbors") + 0.5F);
  }
  const bool parts =
      std::ranges::any_of(kPartProfiles, [&](const char* name) { return !settings.text(name).empty(); });
  return parts ? "nose-profile, mouth-profile and eyes-profile have no effect; the meta has the landmarks"
               : "";
}

void StockBehaviour::report(Host& host, Frame& frame) {
  const Findings& findings = *frame.findings();
  const bool faces = !findings.frame->faces.empty();
  const bool changed = std::exchange(had_faces_, faces) != faces;
  if (updates_ == Updates::kEveryFrame || (updates_ == Updates::kOnChange && changed) ||
      (updates_ == Updates::kOnFace && faces)) {
    host.post(message_of(frame, frame.record(findings).faces));
  }
  for (const Face& face :
       std::span(findings.frame->faces).first(display_ ? findings.frame->faces.size() : 0)) {
    Canvas(frame.image(findings)).outline(face.box, 2, {64, 224, 176});
  }
}

}  // namespace facekit::gst
