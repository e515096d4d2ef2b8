// facealign, facefeatures and faceattr.
#include "support/checks.h"
#include "support/harness.h"
#include "vision/align/chip.h"

namespace facekit::test {
namespace {

Buffer through(const std::string& elements) {
  return Harness(elements, photograph(1280).caps).push(photograph(1280).frame());
}

std::vector<std::string> names_of(const Face& face) {
  std::vector<std::string> names;
  std::ranges::transform(face.attributes, std::back_inserter(names), &Attribute::name);
  return names;
}

TEST(FaceAlign, AddsQualityAndPoseAndCutsNoChipUnasked) {
  const Buffer out = through("facedetect2 ! facealign");
  ASSERT_EQ(faces_on(out).size(), kSolvayFaces);
  for (const Face& face : faces_on(out)) {
    EXPECT_THAT(face.quality.value(), testing::AllOf(testing::Gt(0.2F), testing::Le(1.F)));
    EXPECT_LT(std::abs(face.pose.value().roll), 30);
    EXPECT_TRUE(face.box.contains(face.landmarks.value()[2]));
    EXPECT_TRUE(face.look->chips.empty());
  }
}

TEST(FaceAlign, TakesPlainRegionsAndSurvivesOddOnes) {
  const Face known = faces_on(through("facedetect2 ! facealign")).at(0);
  Buffer buffer = photograph(1280).frame();
  const auto add = [&](const char* type, float x, float y, guint width, guint height) {
    gst_buffer_add_video_region_of_interest_meta(buffer.get(), type, static_cast<gint>(x),
                                                 static_cast<gint>(y), width, height);
  };
  const auto side = static_cast<guint>(known.box.height);
  add("face", known.box.centre().x - known.box.height / 2, known.box.y, side, side);
  add("car", 10, 10, 50, 50);
  add("face", 10, 10, 0, 0);
  add("face", 5000, 10, 50, 50);
  add("face", -20, -20, G_MAXUINT, G_MAXUINT);
  const Buffer out =
      Harness("facealign ! facefeatures ! faceattr", photograph(1280).caps).push(std::move(buffer));
  ASSERT_EQ(faces_on(out).size(), 2);
  const Face& face =
      std::ranges::min(faces_on(out)[0], faces_on(out)[1], {}, [](const Face& f) { return f.box.area(); });
  EXPECT_LT(length(face.landmarks.value()[0] - known.landmarks.value()[0]), 3);
  EXPECT_EQ(face.attributes.size(), 8);
}

TEST(FaceAlign, AFaceBelowMinQualityGetsNoAttributes) {
  const Buffer out = through("facedetect2 ! facealign min-quality=1 ! facefeatures ! faceattr");
  EXPECT_EQ(std::ranges::count_if(faces_on(out), [](const Face& face) { return face.attributes.empty(); }),
            kSolvayFaces);
}

TEST(FaceAlign, WorksOnAFrameScaledAfterDetection) {
  const auto direct = records_of(solvay_video(1280, 1) + kChain).at(0)["faces"];
  const auto scaled =
      records_of(solvay_video(1280, 1) +
                 " ! facedetect2 ! videoscale ! video/x-raw,width=2560,height=1762 ! facealign")
          .at(0)["faces"];
  ASSERT_EQ(scaled.size(), kSolvayFaces);
  for (std::size_t i = 0; i < scaled.size(); ++i) {
    EXPECT_NEAR(scaled[i]["landmarks"][0][0].get<float>() / 2, direct[i]["landmarks"][0][0].get<float>(),
                1.5);
  }
}

TEST(FaceFeatures, ComputesWhatIsNamedOrNeededOnce) {
  EXPECT_TRUE(faces_on(through("facedetect2 ! facealign ! facefeatures")).at(0).features.empty());
  for (const char* rest :
       {" descriptors=embedding", " ! faceattr", " descriptors=embedding ! faceattr ! faceattr"}) {
    const Buffer out = through(std::string("facedetect2 ! facealign ! facefeatures") + rest);
    ASSERT_EQ(faces_on(out).at(0).features.size(), std::string_view(rest).ends_with("faceattr") ? 2 : 1)
        << rest;
    EXPECT_EQ(faces_on(out).at(0).features[0]->name, "embedding");
  }
}

TEST(FaceFeatures, NeedsReachItFromEveryBranchOfATee) {
  Pipeline pipeline(solvay_video(1280, 1) +
                    " ! facedetect2 ! facealign ! facefeatures ! tee name=t"
                    " t. ! queue ! facejsonenc ! fakesink name=plain t. ! queue ! faceattr ! facejsonenc ! "
                    "fakesink name=out");
  std::string plain;
  pipeline.watch("plain", [&](GstBuffer* buffer) { plain += bytes_of(Buffer(gst_buffer_ref(buffer))); });
  EXPECT_EQ(pipeline.run().records("frame").at(0)["faces"][0]["attributes"].size(), 8);
  EXPECT_THAT(plain, testing::AllOf(HasSubstr("landmarks"), testing::Not(HasSubstr("attributes"))));
}

TEST(FaceAttr, DescribesEveryoneAtTheSolvayConference) {
  const Buffer out = through("facedetect2 ! facealign ! facefeatures ! faceattr");
  ASSERT_EQ(faces_on(out).size(), kSolvayFaces);
  int men = 0;
  for (const Face& face : faces_on(out)) {
    ASSERT_THAT(names_of(face), testing::ElementsAre("gender", "age", "expression", "smile", "beard",
                                                     "moustache", "glasses", "mask"));
    EXPECT_GE(face.attributes[1].value.value(), 20);
    men += face.attributes[0].label == "male" ? 1 : 0;
  }
  EXPECT_GE(men, 26);
}

TEST(FaceAttr, KeepsTheChosenAndConfidentAttributes) {
  const std::string chain = "facedetect2 ! facealign ! facefeatures ! faceattr ";
  EXPECT_THAT(names_of(faces_on(through(chain + "attributes=\"Smile, age\"")).at(0)),
              testing::ElementsAre("age", "smile"));
  std::vector<float> confidences;
  const Buffer out = through(chain + "min-confidence=0.9");
  for (const Face& face : faces_on(out)) {
    std::ranges::transform(face.attributes, std::back_inserter(confidences), &Attribute::confidence);
  }
  EXPECT_THAT(confidences,
              testing::AllOf(testing::Each(testing::Ge(0.9F)), testing::SizeIs(testing::Gt(kSolvayFaces))));
}

TEST(Chain, FaultsAreNamed) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"facejsonenc", "put facedetect upstream"},
      {"facedraw", "put facedetect upstream"},
      {"facefeatures", "put facedetect ! facealign upstream"},
      {"facedetect2 ! facefeatures", "put facealign upstream"},
      {"facedetect2 ! facealign ! faceattr", "put facefeatures upstream"},
      {"facedetect2 ! faceattr", "put facealign ! facefeatures upstream"},
      {"faceattr attributes=height", "has no attribute 'height'; it has gender, age"},
      {"facefeatures descriptors=sift", "there is no descriptor 'sift'"}};
  for (const auto& [elements, message] : cases) {
    EXPECT_THAT(Pipeline("videotestsrc num-buffers=3 ! " + elements + " ! fakesink").run().error,
                HasSubstr(message));
  }
  EXPECT_THAT(Pipeline("videotestsrc num-buffers=3 ! facealign ! fakesink").run().warnings,
              testing::ElementsAre(HasSubstr("no facedetect upstream")));
}

TEST(Chain, ABadModelIsAnErrorAtStartThatNamesTheFile) {
  const Scratch scratch;
  for (const auto& [element, name] :
       {std::pair("facedetect2", "detector"), std::pair("faceattr", "default")}) {
    const std::string good = contents(source_root() / "models" / (name + std::string(".fkm")));
    const std::vector<std::pair<std::string, std::string>> cases{
        {scratch / "missing.fkm", "No such file"},
        {scratch / "", "Is a directory"},
        {scratch.write("empty.fkm", ""), "is empty"},
        {scratch.write("random.fkm", good.substr(5000, 5000)), "not a facekit model"},
        {scratch.write("short.fkm", good.substr(0, good.size() / 2)), "truncated"},
        {scratch.write("flipped.fkm", std::string(good).replace(90000, 4, "oops")), "checksum"},
        {scratch.write("future.fkm", std::string(good).replace(8, 1, "\x09")), "format version 9"},
        {source_root() / "models/landmarks.fkm", "its kind is 'landmarks'"}};
    for (const auto& [path, cause] : cases) {
      Pipeline pipeline(std::string("videotestsrc ! ") + element + " model=" + path + " ! fakesink");
      EXPECT_EQ(gst_element_set_state(pipeline.bin(), GST_STATE_PAUSED), GST_STATE_CHANGE_FAILURE);
      pipeline.wait();
      EXPECT_THAT(pipeline.error, testing::AllOf(HasSubstr(path), HasSubstr(cause)));
    }
  }
}

}  // namespace
}  // namespace facekit::test
