// The elements stay up while their camera changes its resolution, stalls and drops, round after round.
#include <gst/base/gstbasesink.h>
#include <malloc.h>
#include <unistd.h>

#include <atomic>
#include <fstream>
#include <thread>

#include "base/text.h"
#include "support/checks.h"
#include "support/footage.h"
#include "support/harness.h"
#include "support/process.h"

namespace facekit::test {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto kWarmUp = 5min;

/// The process's own pages. The kernel drops and reloads those of files as it likes, and the allocator keeps
/// free ones.
double resident_megabytes() {
  malloc_trim(0);
  double resident = 0;
  double of_files = 0;
  std::ifstream("/proc/self/statm") >> resident >> resident >> of_files;
  return (resident - of_files) * getpagesize() / 1e6;
}

/// Two seconds at 640x360, and then four at 480x270.
std::string changing_stream(const Scratch& scratch) {
  Pipeline(panning_video(50) + " ! parts. " + panning_video(100) +
           " ! videoscale ! video/x-raw,width=480,height=270 ! parts. concat name=parts"
           " ! x264enc speed-preset=superfast key-int-max=25 ! mpegtsmux ! filesink location=" +
           scratch / "clip.ts")
      .run();
  return "filesrc location=" + scratch / "clip.ts ! tsdemux ! h264parse ! rtph264pay config-interval=-1";
}

/// Connects to a new camera process, which stalls for 3 s after its change of size and is then killed.
void run_round(const std::string& stream, const Harness& analysis) {
  Process camera({"sh", "-c", R"(sleep infinity | "$0" "$1")", build_root() / "tests/bench-serve", stream});
  ASSERT_TRUE(eventually([&] { return camera.output().ends_with("/camera\n"); })) << camera.output();
  Pipeline source("rtspsrc latency=200 protocols=tcp location=" + std::string(trimmed(camera.output())) +
                  " ! rtph264depay ! h264parse ! avdec_h264 max-threads=1 ! queue leaky=downstream ! "
                  "fakesink name=frames enable-last-sample=false");
  std::atomic<int> frames = 0;
  source.watch("frames", [&](GstBuffer* buffer) {
    gst_harness_set_src_caps(analysis.get(),
                             gst_pad_get_current_caps(GST_BASE_SINK_PAD(source.element("frames"))));
    analysis.push(Buffer(gst_buffer_ref(buffer)));
    ++frames;
  });
  source.start();
  ASSERT_TRUE(eventually([&] { return frames > 70; }));
  camera.signal(SIGSTOP);
  std::this_thread::sleep_for(3s);
  camera.signal(SIGCONT);
  ASSERT_TRUE(eventually([&] { return frames > 100; }));
  camera.end(SIGKILL);
  source.wait();
  ASSERT_EQ(analysis.error(), "");
}

// Two rounds, or as many as fill FACEKIT_SOAK_MINUTES. Memory is compared only after five minutes.
TEST(Soak, ACameraThatDropsStallsAndChangesSizeLosesNoTrack) {
  const char* minutes = g_getenv("FACEKIT_SOAK_MINUTES");
  // Each connection has new threads, and the arenas that they happen to get would move the figure by
  // megabytes.
  mallopt(M_ARENA_MAX, 1);  // NOLINT(concurrency-mt-unsafe)
  const Scratch scratch;
  const std::string stream = changing_stream(scratch);
  const Harness analysis(std::string("identity") + kChain +
                             " ! facejsonenc ! filesink async=false location=" + scratch / "faces.jsonl",
                         "video/x-raw,format=I420,width=640,height=360");
  std::map<std::string, std::vector<double>> megabytes;
  int rounds = 0;
  const auto start = Clock::now();
  for (;
       rounds < 2 || Clock::now() - start < std::chrono::minutes(minutes != nullptr ? std::stoi(minutes) : 0);
       ++rounds) {
    ASSERT_NO_FATAL_FAILURE(run_round(stream, analysis));
    if (Clock::now() - start > kWarmUp) {
      megabytes["allocated"].push_back(static_cast<double>(heap_bytes()) / 1e6);
      megabytes["resident"].push_back(resident_megabytes());
    }
  }
  gst_harness_push_event(analysis.get(), gst_event_new_eos());

  const auto records = parse_lines(contents(scratch / "faces.jsonl"));
  const auto starts =
      std::ranges::count_if(records, [](const Json& record) { return record["type"] == "track_start"; });
  EXPECT_GT(starts, 8 * rounds);
  EXPECT_TRUE(paired(records, starts));
  EXPECT_EQ(records.back()["width"], 480);
  for (const auto& [kind, series] : megabytes) {
    const auto [least, most] = std::ranges::minmax(series);
    std::cout << rounds << " rounds, " << starts << " tracks, " << least << " to " << most << " MB " << kind
              << '\n';
    EXPECT_LT(most - least, 2) << testing::PrintToString(series);
  }
}

}  // namespace
}  // namespace facekit::test
