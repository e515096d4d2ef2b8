// Every start has its end, whatever the container, the frame rate and the way of stopping.
#include <random>

#include "support/checks.h"
#include "support/footage.h"
#include "support/pipeline.h"

namespace facekit::test {
namespace {

constexpr auto kMuxers = std::to_array<const char*>(
    {"mp4mux", "qtmux", "matroskamux", "mpegtsmux", "mpegpsmux", "flvmux", "avimux"});

std::string encoded(const Scratch& scratch, const std::string& muxer, const std::string& rate, int frames,
                    int b_frames) {
  Pipeline pipeline(panning_video(frames) + " ! videorate ! video/x-raw,framerate=" + rate +
                    " ! x264enc speed-preset=superfast key-int-max=8 bframes=" +
                    std::to_string(muxer == "avimux" ? 0 : b_frames) + " ! h264parse ! " + muxer +
                    " ! filesink location=" + scratch / "clip");
  EXPECT_EQ(pipeline.run().error, "");
  return "filesrc location=" + scratch / "clip ! decodebin";
}

std::size_t count_of(const std::string& text, const std::string& part) {
  std::size_t count = 0;
  for (auto at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) {
    ++count;
  }
  return count;
}

enum Stopping { kAtTheEnd, kAtASeeksStop, kAfterASeek, kByAnEvent, kByAnElement, kWays };

TEST(Endings, StartsAndEndsMatchInWhatTheSinksWrite) {
  constexpr auto kRates = std::to_array<const char*>({"5/1", "12/1", "25/1", "30000/1001", "60/1"});
  for (std::uint32_t seed = 0; seed < kMuxers.size() * kWays; ++seed) {
    std::mt19937 random(seed);
    const std::string muxer = kMuxers[seed % kMuxers.size()];
    const auto stopping = static_cast<Stopping>(seed / kMuxers.size());
    const char* rate = kRates[random() % kRates.size()];
    SCOPED_TRACE(testing::Message() << "seed " << seed << ": " << muxer << " at " << rate << ", stopping "
                                    << stopping);
    const Scratch scratch;
    const std::string source =
        encoded(scratch, muxer, rate, 20 + static_cast<int>(random() % 8), static_cast<int>(random() % 3));
    Pipeline pipeline(
        source + " ! identity name=gate eos-after=" + (stopping == kByAnElement ? "3" : "-1") +
        " ! facedetect2 ! tee name=faces ! queue ! facejsonenc ! filesink buffer-mode=unbuffered location=" +
        scratch / "a.jsonl" +
        " faces. ! queue ! faceonvifenc ! filesink buffer-mode=unbuffered location=" + scratch / "a.xml");
    gst_element_set_state(pipeline.bin(), GST_STATE_PAUSED);
    gst_element_get_state(pipeline.bin(), nullptr, nullptr, 30 * GST_SECOND);
    if (stopping == kAtASeeksStop || stopping == kAfterASeek) {
      const auto stop = static_cast<gint64>((400 + 40 * (random() % 6)) * GST_MSECOND);
      gst_element_seek(pipeline.bin(), 1, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, GST_SEEK_TYPE_SET,
                       200 * GST_MSECOND, stopping == kAtASeeksStop ? GST_SEEK_TYPE_SET : GST_SEEK_TYPE_NONE,
                       stop);
    }
    pipeline.start();
    if (stopping == kByAnEvent) {
      gst_element_send_event(pipeline.element("gate"), gst_event_new_eos());
    }
    pipeline.wait();
    pipeline.stop();
    ASSERT_EQ(pipeline.error, "");
    const std::size_t tracks = pipeline.track_messages.size() / 2;
    EXPECT_GT(tracks, 0);
    EXPECT_TRUE(paired(pipeline.track_messages, tracks));
    EXPECT_TRUE(paired(parse_lines(contents(scratch / "a.jsonl")), tracks));
    EXPECT_EQ(count_of(contents(scratch / "a.xml"), "<tt:Delete"), tracks);
  }
}

TEST(Endings, EveryContainerReplaysItsOwnRecords) {
  for (const std::string muxer : kMuxers) {
    const Scratch scratch;
    const std::string source = encoded(scratch, muxer, "25/1", 12, 2);
    const std::string text = Pipeline(source + kChain + " ! facejsonenc ! fakesink name=out").run().text();
    const auto replayed = records_of(source + " ! facereplay location=" + scratch.write("a.jsonl", text));
    EXPECT_GE(replayed.size(), 11) << muxer;
    EXPECT_TRUE(std::ranges::equal(replayed, parse_lines(text, "frame"), [](const Json& a, const Json& b) {
      return a["faces"] == b["faces"];
    })) << muxer;
  }
}

}  // namespace
}  // namespace facekit::test
