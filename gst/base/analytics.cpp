#include "gst/base/regions.h"

#ifdef FACEKIT_HAS_ANALYTICS
#include <gst/analytics/analytics.h>

#include <algorithm>
#endif

namespace facekit::gst {

#ifdef FACEKIT_HAS_ANALYTICS

void export_objects(GstBuffer* buffer) {
  constexpr gsize kEntriesAFace = 10;  // itself, its track and the default model's attributes
  constexpr gsize kBytesAnEntry = 64;
  Findings found = *findings(buffer);
  const auto& faces = found.frame->faces;
  GstAnalyticsRelationMeta* meta = gst_buffer_get_analytics_relation_meta(buffer);
  if (meta == nullptr && !faces.empty()) {
    // It grows by its first size, and copies its whole matrix of relations each time.
    GstAnalyticsRelationMetaInitParams room{kEntriesAFace * faces.size(),
                                            kBytesAnEntry * kEntriesAFace * faces.size()};
    meta = gst_buffer_add_analytics_relation_meta_full(buffer, &room);
  }
  found.objects.clear();
  for (const Face& face : faces) {
    const auto [x, y, width, height] = exported_box(face, found);
    GstAnalyticsODMtd object;
    gst_analytics_relation_meta_add_od_mtd(meta, g_quark_from_static_string("face"), x, y, width, height,
                                           face.score, &object);
    found.objects.push_back(object.id);
    if (face.dwell) {
      const GstClockTime pts = GST_BUFFER_PTS(buffer);
      const GstClockTime first =
          GST_CLOCK_TIME_IS_VALID(pts) ? pts - std::min<GstClockTime>(pts, face.dwell->count()) : pts;
      GstAnalyticsTrackingMtd track;
      gst_analytics_relation_meta_add_tracking_mtd(meta, face.id, first, &track);
      gst_analytics_tracking_mtd_update_last_seen(&track, pts);
      gst_analytics_relation_meta_set_relation(meta, GST_ANALYTICS_REL_TYPE_RELATE_TO, object.id, track.id);
    }
  }
  attach(buffer, std::move(found));
  export_attributes(buffer, nullptr);
}

void export_attributes(GstBuffer* buffer, const FrameFaces* before) {
  const Findings& found = *findings(buffer);
  GstAnalyticsRelationMeta* meta = gst_buffer_get_analytics_relation_meta(buffer);
  for (std::size_t i = 0; meta != nullptr && i < found.objects.size(); ++i) {
    for (const Attribute& attribute : found.frame->faces[i].attributes) {
      const auto same = [&](const Attribute& other) {
        return other.name == attribute.name && other.label == attribute.label;
      };
      if (before != nullptr && std::ranges::any_of(before->faces[i].attributes, same)) {
        continue;
      }
      GstAnalyticsClsMtd label;
      gst_analytics_relation_meta_add_one_cls_mtd(
          meta, attribute.confidence, g_quark_from_string((attribute.name + "=" + attribute.label).c_str()),
          &label);
      gst_analytics_relation_meta_set_relation(meta, GST_ANALYTICS_REL_TYPE_RELATE_TO, found.objects[i],
                                               label.id);
    }
  }
}

#else

void export_objects(GstBuffer* /*buffer*/) {}
void export_attributes(GstBuffer* /*buffer*/, const FrameFaces* /*before*/) {}

#endif

}  // namespace facekit::gst
