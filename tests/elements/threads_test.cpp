#include <future>
#include <thread>

#include "support/checks.h"
#include "support/pipeline.h"
#include "support/process.h"

namespace facekit::test {
namespace {

/// Reads each property, and sets it to what it has.
void touch_every_property(GstElement* element) {
  for (GParamSpec* spec : own_properties(element)) {
    if ((spec->flags & G_PARAM_READABLE) != 0) {
      GValue value = G_VALUE_INIT;
      g_object_get_property(G_OBJECT(element), spec->name, &value);
      if ((spec->flags & G_PARAM_WRITABLE) != 0) {
        g_object_set_property(G_OBJECT(element), spec->name, &value);
      }
      g_value_unset(&value);
    }
  }
}

TEST(Threads, EveryPropertyCanChangeWhilePlaying) {
  const Scratch scratch;
  Pipeline pipeline(
      solvay_video(640, 60) +
      " ! facedetect2 name=detect ! queue ! facealign name=align ! facefeatures name=features ! queue"
      " ! faceattr name=attr ! facesnapshot name=snapshot location=" +
      scratch / "a" +
      " ! facedraw name=draw ! tee name=t"
      " t. ! queue ! facejsonenc name=json ! fakesink name=out"
      " t. ! queue ! faceredact name=redact ! fakesink"
      " t. ! queue ! faceonvifenc name=onvif ! fakesink"
      " t. ! queue ! facemqttsink name=mqtt uri=mqtt://127.0.0.1:" +
      std::to_string(free_port()));
  const std::string models = source_root() / "models/";
  const std::vector<std::array<std::string, 4>> changes{
      {"detect", "threshold", "0.5", "0.8"},
      {"detect", "min-size", "20", "0"},
      {"detect", "tracking", "false", "true"},
      {"detect", "zones", "a:0,0 50%,0 0,100%", ""},
      {"detect", "model", models + "detector.fkm", ""},
      {"align", "min-quality", "0.5", "0"},
      {"align", "refresh-interval", "0", "500"},
      {"features", "descriptors", "embedding", ""},
      {"attr", "model", models + "default.fkm", "default"},
      {"attr", "attributes", "age", ""},
      {"attr", "min-confidence", "0.9", "0"},
      {"draw", "landmarks", "true", "false"},
      {"draw", "labels", "false", "true"},
      {"snapshot", "location", scratch / "b", scratch / "a"},
      {"redact", "style", "fill", "pixelate"},
      {"redact", "margin", "0", "0.5"},
      {"onvif", "source-id", "a", "b"},
      {"mqtt", "records", "frames", "tracks"},
      {"json", "source-id", "a", "b"},
      {"json", "records", "frames", "frames+tracks"}};
  {
    const std::jthread changer([&](const std::stop_token& stop) {
      for (std::size_t i = 0; !stop.stop_requested(); ++i) {
        const auto& change = changes[i % changes.size()];
        gst_util_set_object_arg(G_OBJECT(pipeline.element(change[0])), change[1].c_str(),
                                change[2 + i / changes.size() % 2].c_str());
        touch_every_property(pipeline.element(change[0]));
        std::this_thread::sleep_for(std::chrono::microseconds(500));
      }
    });
    pipeline.run();
  }
  EXPECT_THAT(pipeline.error, HasSubstr("records were not published"));  // there is no broker
  EXPECT_EQ(pipeline.records("frame").size(), 60);
}

TEST(Threads, PipelinesStartedTogetherEachWorkAsIfAlone) {
  const auto faces = [] { return records_of(solvay_video(1024, 3) + kChain).back()["faces"]; };
  EXPECT_NE(Pipeline("videotestsrc ! facedetect2 model=none.fkm ! fakesink").run().error, "");
  std::vector<std::future<Json>> runs(6);
  std::ranges::generate(runs, [&] { return std::async(std::launch::async, faces); });
  const Json alone = faces();
  EXPECT_EQ(alone.size(), kSolvayFaces);
  for (auto& run : runs) {
    EXPECT_EQ(run.get(), alone);
  }
}

TEST(Threads, TheChainStartsNone) {
  Pipeline pipeline(solvay_video(1024, 1) + " ! identity name=before" + kChain +
                    " ! facejsonenc records=frames ! fakesink name=after");
  std::ptrdiff_t before = 0;
  std::ptrdiff_t after = 0;
  pipeline.watch("before", [&](GstBuffer*) { before = thread_count(); });
  pipeline.watch("after", [&](GstBuffer*) { after = thread_count(); });
  pipeline.run();
  EXPECT_GT(after, 0);
  EXPECT_LE(after, before);
}

}  // namespace
}  // namespace facekit::test
