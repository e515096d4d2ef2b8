#include "gst/base/regions.h"

#ifdef FACEKIT_HAS_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

namespace facekit::gst {

#ifdef FACEKIT_HAS_ANALYTICS

void export_analytics(GstBuffer* buffer, const Findings& findings) {
  GstAnalyticsRelationMeta* meta = gst_buffer_get_analytics_relation_meta(buffer);
  for (const Face& face : findings.frame->faces) {
    meta = meta != nullptr ? meta : gst_buffer_add_analytics_relation_meta(buffer);
    const auto [x, y, width, height] = exported_box(face, findings);
    GstAnalyticsODMtd object;
    gst_analytics_relation_meta_add_od_mtd(meta, g_quark_from_static_string("face"), x, y, width, height,
                                           face.score, &object);
    const auto relate = [&](const GstAnalyticsMtd& other) {
      gst_analytics_relation_meta_set_relation(meta, GST_ANALYTICS_REL_TYPE_RELATE_TO, object.id, other.id);
    };
    if (GstAnalyticsTrackingMtd track; face.dwell) {
      const GstClockTime pts = GST_BUFFER_PTS(buffer);
      gst_analytics_relation_meta_add_tracking_mtd(
          meta, face.id,
          GST_CLOCK_TIME_IS_VALID(pts) ? pts - std::min<GstClockTime>(pts, face.dwell->count()) : pts,
          &track);
      relate(track);
    }
    for (const Attribute& attribute : face.attributes) {
      GstAnalyticsClsMtd label;
      gst_analytics_relation_meta_add_one_cls_mtd(
          meta, attribute.confidence, g_quark_from_string((attribute.name + "=" + attribute.label).c_str()),
          &label);
      relate(label);
    }
  }
}

#else

void export_analytics(GstBuffer* /*buffer*/, const Findings& /*findings*/) {}

#endif

}  // namespace facekit::gst
