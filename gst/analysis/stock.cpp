#include "gst/analysis/stock.h"

#include <utility>

#include "vision/draw/canvas.h"

namespace facekit::gst {
namespace {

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

GType StockSettings::updates_type() {
  static constexpr std::array<GEnumValue, 5> kValues{
      {{0, "On every frame", "every_frame"},
       {1, "When the first face appears, and when the last one goes", "on_change"},
       {2, "On every frame that has a face", "on_face"},
       {3, "Never", "none"}}};
  static const GType kType = g_enum_register_static("GstFacekitUpdates", kValues.data());
  return kType;
}

GType StockSettings::flags_type() {
  static constexpr std::array<GFlagsValue, 2> kValues{{{1, "Canny pruning", "do-canny-pruning"}}};
  static const GType kType = g_flags_register_static("GstFacekitCascadeFlags", kValues.data());
  return kType;
}

void StockBehaviour::configure(const StockSettings& settings, DetectSettings& detection) {
  const StockSettings usual;
  const bool profile = !settings.profile.empty();
  updates_ = settings.updates;
  display_ = settings.display;
  detection.min_deviation = static_cast<float>(settings.min_stddev);
  if (profile) {
    detection.detector.method = Method::kHaar;
    detection.detector.model = settings.profile;
  }
  const bool sized =
      settings.min_size_width != usual.min_size_width || settings.min_size_height != usual.min_size_height;
  if (detection.min_size == 0 && (profile || sized)) {
    detection.min_size = std::clamp(std::max(settings.min_size_width, settings.min_size_height), 1, kMaxSide);
  }
  if (detection.detector.method != Method::kHaar) {
    return;
  }
  detection.detector.haar_step = static_cast<float>(settings.scale_factor);
  if ((profile || settings.min_neighbors != usual.min_neighbors) &&
      detection.threshold == DetectSettings().threshold) {
    detection.threshold = haar_score(static_cast<float>(settings.min_neighbors) + 0.5F);
  }
}

void StockBehaviour::report(Host& host, Frame& frame) {
  const Findings& findings = *frame.findings();
  const bool faces = !findings.frame->faces.empty();
  const bool changed = std::exchange(had_faces_, faces) != faces;
  if (updates_ == Updates::kEveryFrame || (updates_ == Updates::kOnChange && changed) ||
      (updates_ == Updates::kOnFace && faces)) {
    host.post(message_of(frame, frame.record(findings).faces));
  }
  if (display_) {
    for (const Face& face : findings.frame->faces) {
      Canvas(frame.image(findings)).outline(face.box, 2, {64, 224, 176});
    }
  }
}

}  // namespace facekit::gst
