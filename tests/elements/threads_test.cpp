#include <future>
#include <thread>

#include "support/checks.h"
#include "support/pipeline.h"

namespace facekit::test {
namespace {

std::ptrdiff_t thread_count() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
}

TEST(Threads, EveryPropertyCanChangeWhilePlaying) {
  Pipeline pipeline(
      solvay_video(640, 60) +
      " ! facedetect2 name=detect ! queue ! facealign name=align ! facefeatures name=features ! queue"
      " ! faceattr name=attr ! facedraw name=draw ! facejsonenc name=json ! fakesink name=out");
  const std::string models = source_root() / "models/";
  const std::vector<std::array<std::string, 4>> changes{{"detect", "threshold", "0.5", "0.8"},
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
                                                        {"json", "source-id", "a", "b"},
                                                        {"json", "records", "frames", "frames+tracks"}};
  {
    const std::jthread changer([&](const std::stop_token& stop) {
      for (std::size_t i = 0; !stop.stop_requested(); ++i) {
        const auto& change = changes[i % changes.size()];
        gst_util_set_object_arg(G_OBJECT(pipeline.element(change[0])), change[1].c_str(),
                                change[2 + i % 2].c_str());
        statistic(pipeline.element("detect"), "frames");
        std::this_thread::sleep_for(std::chrono::microseconds(500));
      }
    });
    pipeline.run();
  }
  EXPECT_EQ(pipeline.error, "");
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
