// A camera's address and time. Malformed URIs go to the parser alone.
#include <random>

#include "base/address.h"
#include "gst/camera/timeline.h"
#include "support/checks.h"

namespace facekit::test {
namespace {

using namespace std::chrono_literals;
using gst::Timeline;

TEST(CameraAddress, TakesTheLoginOutOfTheUri) {
  const CameraAddress plain("RTSP://admin:p%40ss%2F@[::1]:8554/a?b=c", "", "");
  EXPECT_EQ(std::tie(plain.uri, plain.host, plain.port, plain.user, plain.password),
            std::tuple("rtsp://[::1]:8554/a?b=c", "::1", 8554, "admin", "p@ss/"));
  EXPECT_EQ(CameraAddress("rtsp://admin:p@ss%@camera/", "", "").password, "p@ss%");
  EXPECT_EQ(CameraAddress("https://a:b@camera", "me", "a b/?#").password, "a b/?#");
  EXPECT_EQ(CameraAddress("http://camera/by/me@home", "", "").port, 80);
}

TEST(CameraAddress, NeverTakesAUserForTheHostOrQuotesAPassword) {
  for (const char* uri :
       {"rtsp://admin:hunter two@camera/", "rtsp://admin:hunter/two@camera/", "rtsp://admin:1/hunter@camera",
        "rtsp://admin:hunter?two@camera/", "rtsp://admin:hunter#two@camera/", "rtsp:/admin:hunter@camera/",
        "admin:hunter@camera", "rtsp://admin:a@b/hunter@camera", "rtsp://admin:hunter"}) {
    EXPECT_THAT(error_of([&] { CameraAddress(uri, "", ""); }),
                testing::AllOf(HasSubstr("percent-encode"), testing::Not(HasSubstr("hunter"))))
        << uri;
  }
  EXPECT_THAT(error_of([] { CameraAddress("file:///etc/passwd", "", ""); }),
              HasSubstr("starts with rtsp://"));
}

TEST(Timeline, KeepsTheCamerasSpacingThroughJitterAndJumps) {
  std::mt19937 random(1);
  Timeline timeline;
  Time shift{};
  Time before = timeline.place(1000s, 5s).pts;
  for (int frame = 1; frame < 3000; ++frame) {
    shift += frame % 100 == 0 ? std::array<Time, 4>{-1000s, 3s, -500ms, 86400s}.at(frame / 100 % 4) : 0s;
    const auto [pts, dts, date] =
        timeline.place(1000s + frame * 40ms + shift, 5s + frame * 40ms + random() % 100 * 1ms);
    ASSERT_EQ(pts - std::exchange(before, pts), 40ms) << frame;
    ASSERT_EQ(dts, pts);
  }
}

TEST(Timeline, FollowsAClockThatRunsFastOrSlow) {
  for (const double rate : {0.9, 0.999, 1.001, 1.1}) {
    Timeline timeline;
    for (int frame = 0; frame < 90000; ++frame) {
      const Time pts =
          timeline.place(std::chrono::duration_cast<Time>(rate * frame * 40ms), frame * 40ms).pts;
      ASSERT_LT(std::chrono::abs(pts - frame * 40ms), 1500ms) << rate;
    }
  }
}

TEST(Timeline, GivesBFramesRisingDecodingTimesDeclaredOrNot) {
  for (const int declared : {2, 0}) {
    Timeline timeline;
    Time last{};
    for (int connection = 0; connection < 2; ++connection) {
      timeline.restart(declared);
      const Time start = timeline.place(0s, 60s * connection).pts;
      for (int frame = 0; frame < 400; ++frame) {
        const Time stamp = (frame / 4 * 4 + std::array{4, 2, 1, 3}.at(frame % 4)) * 40ms;
        const auto [pts, dts, date] = timeline.place(stamp, 60s * connection + frame * 40ms);
        ASSERT_GT(dts, std::exchange(last, dts));
        ASSERT_GE(pts, dts);
        ASSERT_TRUE(std::chrono::abs(pts - start - stamp) < 5ms || (declared == 0 && frame < 4)) << frame;
      }
    }
  }
}

TEST(Timeline, KeepsTheCamerasDateThroughAJumpAndAReconnection) {
  Timeline timeline;
  EXPECT_EQ(timeline.place(0s, 1s).date, std::nullopt);
  EXPECT_EQ(timeline.place(40ms, 1040ms, 5000s).date, 5000s);
  EXPECT_EQ(timeline.place(-900s, 1080ms, 4100s).date, 5000s + 40ms);
  timeline.restart(0);
  EXPECT_EQ(timeline.place(7s, 11040ms).date, 5010s);
}

}  // namespace
}  // namespace facekit::test
