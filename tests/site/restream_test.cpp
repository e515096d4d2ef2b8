#include <gst/rtp/rtp.h>

#include "base/text.h"
#include "gst/base/bytes.h"
#include "gst/base/frame.h"
#include "support/cable.h"
#include "support/camera.h"
#include "support/checks.h"
#include "support/pipeline.h"
#include "support/site.h"

namespace facekit::test {
namespace {

using namespace std::chrono_literals;

class Restream : public testing::Test {
 protected:
  std::string serve(std::vector<std::string> options = {}) {
    options.insert(options.begin(), {script("restream"), cable_.uri(), "--port", "0"});
    server_.emplace(options);
    EXPECT_TRUE(server_->says("/faces\n")) << server_->output();
    return split(server_->output(), "\n").back();
  }

  /// Counts the video's packets.
  struct Client : Pipeline {
    explicit Client(const std::string& source)
        : Pipeline("rtspsrc name=source protocols=tcp latency=0 add-reference-timestamp-meta=true location=" +
                   source +
                   " source. ! application/x-rtp,media=application ! fakesink name=documents async=false"
                   " source. ! application/x-rtp,media=video ! fakesink name=video async=false") {
      watch("video", [this](GstBuffer*) { ++packets; });
    }
    ~Client() { stop(); }
    bool receives() const {
      return eventually([&, before = packets.load()] { return packets > before + 10; });
    }

    std::atomic<int> packets = 0;
  };

  Camera camera_{visitors_stream({.seconds = 30})};
  Cable cable_{camera_.uri()};
  std::optional<Process> server_;
};

TEST_F(Restream, ResumesForOldAndNewClientsAfterAnOutage) {
  const std::string uri = serve();
  Client old(uri);
  old.start();
  ASSERT_TRUE(old.receives()) << server_->output();
  cable_.unplug(true);
  ASSERT_TRUE(server_->says("has sent no video"));
  cable_.unplug(false);
  EXPECT_TRUE(old.receives());
  Client fresh(uri);
  fresh.start();
  EXPECT_TRUE(fresh.receives());
  EXPECT_EQ(server_->end(SIGTERM), 0);
}

TEST_F(Restream, HasOneClockAndABoundedDelayThoughTheCamerasIsFast) {
  cable_.clock_rate = 1.2;
  std::mutex mutex;
  std::vector<std::pair<Time, Time>> errors;  // against the sender reports, and against now
  Client client(serve());
  client.watch("documents", [&](GstBuffer* packet) {
    const std::string text = gst::bytes_in(packet);
    const auto* reported = gst_buffer_get_reference_timestamp_meta(packet, nullptr);
    if (const auto at = text.find("UtcTime=\""); at != std::string::npos && reported != nullptr) {
      const Handle<GDateTime, g_date_time_unref> date(
          g_date_time_new_from_iso8601(text.substr(at + 9, 24).c_str(), nullptr));
      const Time stated =
          g_date_time_to_unix(date.get()) * 1s + g_date_time_get_microsecond(date.get()) * 1us;
      const std::scoped_lock lock(mutex);
      errors.emplace_back(stated - (Time(reported->timestamp) - gst::kNtpToUnix),
                          stated - g_get_real_time() * 1us);
    }
  });
  client.start();
  ASSERT_TRUE(eventually([&] { return cable_.frames > 200; })) << server_->output();
  client.stop();
  ASSERT_GT(errors.size(), 10);
  for (const auto& [against_reports, against_now] : errors) {
    EXPECT_LT(std::abs(seconds(against_reports)), 0.02);
    EXPECT_LT(std::abs(seconds(against_now)), 2);
  }
  // Uncorrected, the camera's clock would be 4 s ahead by now, and so the last documents would not have been
  // sent.
  EXPECT_GT(client.packets, 170);
}

TEST_F(Restream, HasALoginAndSaysWhyItCannotStart) {
  const Scratch scratch;
  const std::string uri =
      serve({"--user", "viewer", "--password-file", scratch.write("password", "a b/c\r\n")});
  EXPECT_THAT(Client(uri + " user-id=viewer user-pw=guess").run().error, HasSubstr("nauthorized"));
  Client client(uri + " user-id=viewer user-pw=\"a b/c\"");
  client.start();
  EXPECT_TRUE(client.receives());
  const Exit exit =
      execute({script("restream"), cable_.uri(), "--port", "0", "--analysis", "facedetect2 model=none"});
  EXPECT_EQ(exit.status, 1);
  EXPECT_THAT(exit.err, HasSubstr("cannot load the model 'none'"));
}

}  // namespace
}  // namespace facekit::test
