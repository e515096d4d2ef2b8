#include "base/parallel.h"

#include <atomic>
#include <thread>

#include "support/checks.h"
#include "support/process.h"

namespace facekit::test {
namespace {

TEST(ParallelFor, RunsEachIndexOnceAndGivesEachThreadItsOwnNumber) {
  for (int round = 0; round < 200; ++round) {
    std::vector<int> calls(round % 9);
    std::array<std::atomic<int>, 3> inside{};
    const auto task = [&](std::size_t index, std::size_t worker) {
      EXPECT_EQ(++inside.at(worker), 1);
      ++calls[index];
      std::this_thread::yield();
      --inside.at(worker);
    };
    parallel_for(calls.size(), task, inside.size());
    ASSERT_THAT(calls, testing::Each(1));
  }
}

TEST(ParallelFor, PassesOnAHelpersException) {
  const auto caller = std::this_thread::get_id();
  std::atomic<bool> helped = false;
  const auto task = [&](std::size_t, std::size_t) {
    if (std::this_thread::get_id() != caller) {
      helped = true;
      throw Error("from a helper");
    }
    EXPECT_TRUE(eventually([&] { return helped.load(); }));
  };
  EXPECT_EQ(error_of([&] { parallel_for(2, task, 2); }), "from a helper");
}

}  // namespace
}  // namespace facekit::test
