// Several streams in one process, and one that runs for long.
#include <future>
#include <list>

#include "base/model/store.h"
#include "support/checks.h"
#include "support/harness.h"
#include "support/process.h"
#include "support/scene.h"
#include "vision/classify/attribute_model.h"
#include "vision/detect/network_detector.h"

namespace facekit::test {
namespace {

std::string chain() { return std::string("identity") + kChain; }
Still one_face(int person) { return Still(Scene({96, 96}).place(person, {48, 48}, 44).image()); }

TEST(Streams, OneThatStallsOrRestartsHoldsUpNoOther) {
  const Still still = one_face(0);
  std::promise<void> stalled;
  std::promise<void> release;
  Pipeline stalling(solvay_video(640, 1) + kChain + " ! fakesink name=end");
  stalling.watch("end", [&](GstBuffer*) {
    stalled.set_value();
    release.get_future().wait();
  });
  stalling.start();
  stalled.get_future().wait();

  const Harness steady(chain(), still.caps);
  auto restarts = std::async(std::launch::async, [&] {
    std::size_t faces = 0;
    for (int round = 0; round < 100; ++round) {
      faces += faces_on(Harness(chain(), still.caps).push(still.frame())).size();
    }
    return faces;
  });
  for (int index = 0; restarts.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready; ++index) {
    EXPECT_EQ(faces_on(steady.push(still.frame(index))).at(0).id, 1);
  }
  EXPECT_EQ(restarts.get(), 100);
  release.set_value();
}

TEST(Streams, ShareTheirModelsAndStartNoThread) {
  const Still still = one_face(1);
  const auto threads = thread_count();
  const auto detector = load_model<DetectorModel>("detector");
  const auto attributes = load_model<AttributeModel>("default");
  std::list<Harness> streams;
  for (const int count : {1, 4, 16}) {
    while (std::ssize(streams) < count) {
      EXPECT_EQ(
          faces_on(streams.emplace_back(chain(), still.caps).push(still.frame())).at(0).attributes.size(), 8);
    }
    EXPECT_LE(thread_count(), threads);
    EXPECT_GT(std::min(detector.use_count(), attributes.use_count()), count);
  }
}

TEST(Months, ABusThatNobodyReadsStopsGrowing) {
  const Still still(Scene({16, 16}).image());
  const Harness harness("facedetect2", still.caps);
  std::int64_t full = 0;
  for (int index = 0; index < 14000; ++index) {
    harness.push(still.frame(index));
    full = index == 11000 ? heap_bytes() : full;
  }
  EXPECT_LT(heap_bytes() - full, 32000);
}

TEST(Months, MemoryIsFlatOver100000Frames) {
  const std::array stills{one_face(0), one_face(1), one_face(2), Still(Scene({96, 96}).image())};
  const Harness harness(chain() + " ! facejsonenc records=tracks", stills[0].caps);
  std::int64_t warm = 0;
  int ends = 0;
  for (int index = 0; index < 100000; ++index) {
    const Buffer out = harness.push(stills[index % 100 < 15 ? index / 100 % 3 : 3].frame(index));
    ends += out && bytes_of(out).find("track_end") != std::string::npos ? 1 : 0;
    // Whatever the harness queues would count as growth.
    ASSERT_EQ(harness.error(), "");
    while (const gst::OwnedMini<GstEvent> event{gst_harness_try_pull_event(harness.get())}) {
    }
    warm = index == 4999 ? heap_bytes() : warm;
  }
  EXPECT_EQ(ends, 1000);
  EXPECT_LT(heap_bytes() - warm, 32000);
}

}  // namespace
}  // namespace facekit::test
