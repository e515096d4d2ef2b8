#include "gst/meta/gstfacekitmeta.h"
#include "support/checks.h"
#include "support/harness.h"

extern "C" gfloat mean_age(GstBuffer* buffer);

namespace facekit::test {
namespace {

/// It outlives its pipeline.
Buffer analysed() { return Still(solvay_video(1024, 1) + kChain).frame(); }

TEST(CApi, GivesWhatTheRecordsGive) {
  const Buffer buffer = analysed();
  const GstFacekitMeta* meta = gst_buffer_get_facekit_meta(buffer.get());
  const Json faces = records_of(solvay_video(1024, 1) + kChain).at(0)["faces"];
  ASSERT_EQ(gst_facekit_meta_get_n_faces(meta), kSolvayFaces);
  float ages = 0;
  for (guint i = 0; i < kSolvayFaces; ++i) {
    GstFacekitFace face;
    GstFacekitAttribute gender;
    ASSERT_TRUE(gst_facekit_meta_get_face(meta, i, &face) &&
                gst_facekit_meta_get_attribute(meta, i, 0, &gender));
    EXPECT_EQ(faces[i]["id"], face.id);
    EXPECT_GT(iou(box_of(faces[i]), {face.x, face.y, face.width, face.height}), 0.98F);
    EXPECT_NEAR(faces[i]["landmarks"][4][1], face.landmarks[4][1], 0.06);
    EXPECT_NEAR(faces[i]["pose"]["yaw"], face.yaw, 0.6);
    EXPECT_EQ(faces[i]["attributes"][gender.name]["label"], gender.label);
    ages += faces[i]["attributes"]["age"]["value"].get<float>();
  }
  EXPECT_NEAR(mean_age(buffer.get()), ages / kSolvayFaces, 0.05);
}

TEST(CApi, CopiesNoMoreOfADescriptorThanFits) {
  const Buffer buffer = analysed();
  const GstFacekitMeta* meta = gst_buffer_get_facekit_meta(buffer.get());
  const auto& whole = std::get<std::vector<float>>(faces_on(buffer)[0].features[0]->values);
  std::vector<float> part(101, -1);
  EXPECT_EQ(gst_facekit_meta_get_descriptor(meta, 0, "embedding", nullptr, 0), whole.size());
  gst_facekit_meta_get_descriptor(meta, 0, "embedding", part.data(), 100);
  EXPECT_TRUE(std::equal(part.begin(), part.end() - 1, whole.begin()));
  EXPECT_EQ(part.back(), -1);
}

TEST(CApi, SaysWhenThereIsNoSuchItem) {
  const Buffer buffer = analysed();
  const GstFacekitMeta* meta = gst_buffer_get_facekit_meta(buffer.get());
  GstFacekitFace face;
  GstFacekitAttribute attribute;
  EXPECT_FALSE(gst_facekit_meta_get_face(meta, kSolvayFaces, &face));
  EXPECT_FALSE(gst_facekit_meta_get_attribute(meta, 0, 8, &attribute));
  EXPECT_FALSE(gst_facekit_meta_find_attribute(meta, 0, "height", &attribute));
  EXPECT_EQ(gst_facekit_meta_get_descriptor(meta, 0, "sift", nullptr, 0), 0);
  EXPECT_EQ(mean_age(Buffer(gst_buffer_new()).get()), 0);
}

TEST(CApi, AppliesACropMeta) {
  const Buffer buffer = analysed();
  const Face wanted = faces_on(buffer).back();
  GstVideoCropMeta* crop = gst_buffer_add_video_crop_meta(buffer.get());
  std::tie(crop->x, crop->y, crop->width, crop->height) =
      std::tuple(wanted.box.x + 5, wanted.box.y + 5, 10, 12);
  const GstFacekitMeta* meta = gst_buffer_get_facekit_meta(buffer.get());
  GstFacekitFace face;
  ASSERT_EQ(gst_facekit_meta_get_n_faces(meta), 1);
  ASSERT_TRUE(gst_facekit_meta_get_face(meta, 0, &face));
  EXPECT_EQ(std::tuple(face.id, face.x, face.y, face.width, face.height),
            std::tuple(wanted.id, 0, 0, 10, 12));
}

}  // namespace
}  // namespace facekit::test
