#include "support/checks.h"
#include "support/harness.h"

#ifdef FACEKIT_HAS_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

namespace facekit::test {
namespace {

TEST(GstAnalytics, HasEachFaceWithItsTrackAndAttributes) {
#ifdef FACEKIT_HAS_ANALYTICS
  const Buffer out = Harness(std::string("identity") + kChain, photograph().caps).push(photograph().frame());
  GstAnalyticsRelationMeta* meta = gst_buffer_get_analytics_relation_meta(out.get());
  ASSERT_NE(meta, nullptr);
  gpointer position = nullptr;
  GstAnalyticsODMtd object;
  for (const Face& face : faces_on(out)) {
    ASSERT_TRUE(
        gst_analytics_relation_meta_iterate(meta, &position, gst_analytics_od_mtd_get_mtd_type(), &object));
    std::array<gint, 4> box{};
    gst_analytics_od_mtd_get_location(&object, box.data(), &box[1], &box[2], &box[3], nullptr);
    EXPECT_NEAR(box[0], face.box.x, 0.5);
    GstAnalyticsMtd related;
    const auto relates = [&](GstAnalyticsMtdType type) {
      return gst_analytics_relation_meta_get_direct_related(meta, object.id, GST_ANALYTICS_REL_TYPE_RELATE_TO,
                                                            type, nullptr, &related);
    };
    EXPECT_TRUE(relates(gst_analytics_tracking_mtd_get_mtd_type()));
    ASSERT_TRUE(relates(gst_analytics_cls_mtd_get_mtd_type()));
    EXPECT_EQ(g_quark_to_string(gst_analytics_cls_mtd_get_quark(&related, 0)),
              "gender=" + face.attributes[0].label);
  }
#else
  GTEST_SKIP() << "needs GStreamer 1.24 or later";
#endif
}

}  // namespace
}  // namespace facekit::test
