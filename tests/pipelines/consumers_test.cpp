// The examples, and the stock element.
#include "base/text.h"
#include "support/checks.h"
#include "support/pipeline.h"

namespace facekit::test {
namespace {

TEST(Examples, PythonReadsTheFaces) {
  const Exit exit =
      execute({"sh", "-c", R"sh("$(pkg-config --variable=prefix gstreamer-1.0)/bin/python3" "$0" "$1")sh",
               source_root() / "examples/ages.py", "file://" + solvay(1024)});
  EXPECT_EQ(exit.status, 0) << exit.err;
  EXPECT_THAT(split(exit.out, "\n"), testing::AllOf(testing::SizeIs(kSolvayFaces),
                                                    testing::Contains(testing::EndsWith("looks 50+"))));
}

/// Runs programs with gst-plugins-bad's facedetect beside ours.
class Stock : public testing::Test {
 protected:
  void SetUp() override {
    if (!exists(build_root() / "stock")) {
      GTEST_SKIP() << "needs gstreamer1.0-opencv unpacked in build/stock, as scripts/setup does";
    }
  }

  std::string run(const std::string& line) const {
    return execute({"sh", "-c", R"sh(libraries=$(echo "$0"/usr/lib/*-gnu*)
        LD_LIBRARY_PATH="$libraries" GST_PLUGIN_PATH="$libraries/gstreamer-1.0:$GST_PLUGIN_PATH" GST_REGISTRY="$1" exec $2)sh",
                    build_root() / "stock", scratch_ / "registry", line})
        .out;
  }

  /// The stock plugin is loaded first, and so has the name `facedetect` while ours is not loaded.
  std::string launch(const std::string& pipeline) const {
    return run("gst-launch-1.0 -m --gst-plugin-load=" + stock_plugin() + " " + pipeline);
  }
  std::string stock_plugin() const {
    return std::string(trimmed(execute({"find", build_root() / "stock/", "-name", "libgstopencv.so"}).out));
  }

  std::vector<std::string> messages(const std::string& pipeline) const {
    auto lines = split(launch(pipeline + " ! fakesink"), "\n");
    std::erase_if(lines,
                  [](const auto& line) { return line.find("(element): facedetect,") == std::string::npos; });
    std::ranges::for_each(lines, [](auto& line) { line.erase(0, line.find("facedetect,")); });
    return lines;
  }

  Scratch scratch_;
};

std::vector<Face> faces_in(const std::string& message) {
  const gst::Owned<GstStructure, gst_structure_free> structure(
      gst_structure_from_string(message.c_str(), nullptr));
  const GValue* list = gst_structure_get_value(structure.get(), "faces");
  std::vector<Face> faces(gst_value_list_get_size(list));
  for (guint i = 0; i < faces.size(); ++i) {
    const auto field = [face = gst_value_get_structure(gst_value_list_get_value(list, i))](const char* name) {
      return static_cast<float>(g_value_get_uint(gst_structure_get_value(face, name)));
    };
    faces[i].box = {field("x"), field("y"), field("width"), field("height")};
  }
  return faces;
}

TEST_F(Stock, OursHasEveryProperty) {
  const std::string stock = run("gst-inspect-1.0 --gst-plugin-load=" + stock_plugin() + " facedetect");
  const std::string ours = run("gst-inspect-1.0 facedetect2");
  ASSERT_THAT(stock, HasSubstr("GstFaceDetectUpdates"));
  for (const char* name : {"display", "profile", "nose-profile", "mouth-profile", "eyes-profile", "flags",
                           "scale-factor", "min-neighbors", "min-size-width", "min-size-height", "min-stddev",
                           "updates", "every_frame", "on_change", "on_face", "do-canny-pruning"}) {
    EXPECT_THAT((std::array{stock, ours}), testing::Each(HasSubstr(std::string(" ") + name + " ")));
  }
}

TEST_F(Stock, TheMessageAndItsFacesAreTheSame) {
  const std::string source = solvay_video(1280, 1, "format=RGB");
  const std::string properties =
      " display=false min-size-width=24 min-size-height=24 "
      "profile=/usr/share/opencv4/haarcascades/haarcascade_frontalface_alt2.xml";
  const std::string stock = messages(source + " ! facedetect" + properties).at(0);
  const std::string ours = messages(source + " ! facedetect2" + properties).at(0);
  EXPECT_EQ(ours.substr(0, ours.find("x\\=")), stock.substr(0, stock.find("x\\=")));
  EXPECT_GT(faces_in(stock).size(), 15);
  EXPECT_TRUE(same_faces(faces_in(stock), faces_in(ours), 0.85F));
}

TEST_F(Stock, UpdatesFollowTheSameRules) {
  const std::string blank =
      "videotestsrc num-buffers=2 pattern=black ! video/x-raw,format=RGB,width=1024,height=705,framerate=2/1 "
      "! joined. ";
  const std::string faces = "filesrc location=" + solvay(1024) +
                            " ! pngdec ! videoconvert ! imagefreeze num-buffers=2 ! "
                            "video/x-raw,format=RGB,framerate=2/1 ! joined. ";
  const std::string source = "concat name=joined " + blank + faces + blank + "joined. ! ";
  for (const auto& [updates, count] :
       {std::pair("every_frame", 6), {"on_change", 2}, {"on_face", 2}, {"none", 0}}) {
    for (const char* element : {"facedetect", "facedetect2"}) {
      EXPECT_EQ(messages(source + element + " display=false updates=" + updates).size(), count)
          << element << " " << updates;
    }
  }
}

TEST_F(Stock, TheChainWorksBehindIt) {
  const std::string records = scratch_ / "faces.jsonl";
  launch(solvay_video(1280, 2, "format=RGB") +
         " ! facedetect display=false eyes-profile=none ! facealign ! facefeatures ! faceattr ! facejsonenc "
         "! filesink location=" +
         records);
  const Json faces = parse_lines(contents(records)).at(1)["faces"];
  EXPECT_GT(std::ranges::count_if(
                faces, [](const Json& face) { return face["score"] == 1 && face.contains("attributes"); }),
            15);
}

}  // namespace
}  // namespace facekit::test
