#include "support/checks.h"
#include "support/harness.h"
#include "support/pipeline.h"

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

TEST(GstAnalytics, HasEachFaceOnceOnEveryBranchAndSaysWhenItWasLastSeen) {
#ifdef FACEKIT_HAS_ANALYTICS
  Pipeline pipeline(solvay_video(1024, 3) +
                    " ! facedetect2 ! tee name=t t. ! fakesink name=early async=false" +
                    " t. ! facealign ! facefeatures ! faceattr ! fakesink name=late async=false");
  int buffers = 0;
  for (const char* sink : {"early", "late"}) {
    pipeline.watch(sink, [&](GstBuffer* buffer) {
      ++buffers;
      GstAnalyticsRelationMeta* meta = gst_buffer_get_analytics_relation_meta(buffer);
      ASSERT_NE(meta, nullptr);
      std::size_t tracks = 0;
      GstAnalyticsTrackingMtd track;
      for (gpointer position = nullptr;
           gst_analytics_relation_meta_iterate(meta, &position, gst_analytics_tracking_mtd_get_mtd_type(),
                                               &track) != FALSE;
           ++tracks) {
        GstClockTime last_seen = 0;
        gst_analytics_tracking_mtd_get_info(&track, nullptr, nullptr, &last_seen, nullptr);
        EXPECT_EQ(last_seen, GST_BUFFER_PTS(buffer));
      }
      EXPECT_EQ(tracks, kSolvayFaces);
    });
  }
  EXPECT_EQ(pipeline.run().error, "");
  EXPECT_EQ(buffers, 6);
#else
  GTEST_SKIP() << "needs GStreamer 1.24 or later";
#endif
}

}  // namespace
}  // namespace facekit::test
