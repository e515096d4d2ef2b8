// Eight cameras that stall, drop, jump and return at random, while the broker is restarted and the service is
// killed twice. FACEKIT_SOAK_MINUTES sets the length.
#include <fstream>
#include <random>
#include <set>

#include "support/broker.h"
#include "support/cable.h"
#include "support/camera.h"
#include "support/site.h"

namespace facekit::test {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr int kCameras = 8;
constexpr int kRate = 10;

double resident_megabytes(int process) {
  std::ifstream status("/proc/" + std::to_string(process) + "/status");
  std::string word;
  while (status >> word && word != "RssAnon:") {
  }
  status >> word;
  return std::stod(word) / 1024;
}

class SiteSoak : public Mqtt {
 protected:
  struct Feed {
    explicit Feed(const std::string& uri) : cable(uri) {}

    Cable cable;
    std::optional<Clock::time_point> returns;
    std::optional<std::pair<Clock::time_point, double>> awaited;  ///< since when, and its frames before
  };

  void misbehave(Feed& feed, const std::string& name, const Site& site) {
    const auto now = Clock::now();
    if (feed.returns && now > *feed.returns) {
      feed.awaited = {now, site.metric("analysed_frames_total", name)};
      feed.returns.reset();
      feed.cable.unplug(false);
    } else if (feed.awaited && site.metric("analysed_frames_total", name) > feed.awaited->second) {
      returns_.push_back(seconds(now - std::exchange(feed.awaited, {})->first));
    } else if (const auto fault = random_() % 600; feed.returns || feed.awaited || fault > 2) {
      return;
    } else if (fault == 0) {
      feed.cable.unplug(true);
      feed.returns = now + 500ms + random_() % 8000 * 1ms;
    } else {
      fault == 1 ? feed.cable.cut() : feed.cable.jump(static_cast<double>(random_() % 4000) - 2000);
    }
  }

  /// The broker keeps the subscriber's session through its own restart.
  void restart_broker() {
    broker_->end(SIGTERM);
    std::this_thread::sleep_for(2s);
    broker_.emplace(std::vector<std::string>{"/usr/sbin/mosquitto", "-c", scratch_ / "mosquitto.conf"});
  }

  void check_visits(const Site& site) const {
    const auto name_of = [](const Json& end) {
      return end["run"].get<std::string>() + "-" + end["id"].dump();
    };
    std::multiset<std::string> started;
    std::multiset<std::string> indexed;
    std::ranges::transform(records_in(site.folder(), "track_start"), std::inserter(started, started.end()),
                           name_of);
    std::ranges::transform(site.visits(), std::inserter(indexed, indexed.end()), name_of);
    EXPECT_EQ(records_in(site.folder(), "track_end").size(), indexed.size());
    EXPECT_TRUE(started == indexed);
    std::set<std::string> published;
    EXPECT_TRUE(eventually([&] {
      for (const std::string& line : split(subscriber_->output(), "\n")) {
        if (line.find("track_end") != std::string::npos && line.ends_with('}')) {
          published.insert(name_of(Json::parse(line.substr(line.find('{')))));
        }
      }
      return std::ranges::includes(published, indexed);
    }));
    std::printf("%zu visits are in the index, and %zu at the broker\n", indexed.size(), published.size());
  }

  std::mt19937 random_{1};
  std::vector<float> returns_;
};

TEST_F(SiteSoak, LosesNoFrameAndNoVisit) {
  const Time length = std::chrono::duration_cast<Time>(
      parse_number(g_getenv("FACEKIT_SOAK_MINUTES") != nullptr ? g_getenv("FACEKIT_SOAK_MINUTES") : "")
          .value_or(0.5F) *
      60s);
  start_broker("persistence true\nmax_queued_messages 0\npersistence_location " + scratch_ / "" + "\n",
               {"-c", "-i", "reader"});
  const Camera camera(visitors_stream({.seconds = 60, .rate = kRate}));
  std::list<Feed> feeds;
  std::string tables = "[mqtt]\nuri = '" + uri() + "'\n";
  for (int i = 0; i < kCameras; ++i) {
    tables += camera_table(std::to_string(i), feeds.emplace_back(camera.uri()).cable.uri(),
                           "facerecordsink.fragment = 10");
  }
  Site site(tables);
  std::vector<double> memory;
  const auto start = Clock::now();
  for (int event = 0; Clock::now() - start < length; std::this_thread::sleep_for(50ms)) {
    for (int i = 0; Feed& feed : feeds) {
      misbehave(feed, std::to_string(i++), site);
    }
    // The kills come early, so that the rest of the time shows the memory of one process.
    if (event < 3 && Clock::now() - start > std::max<Time>(length / 20, 6s) * (event + 1)) {
      if (++event == 1) {
        restart_broker();
      } else {
        site.process->end(SIGKILL);
        site.start();
        ASSERT_TRUE(site.process->says("cameras run"));
      }
      std::ranges::for_each(feeds, [](Feed& feed) { feed.awaited.reset(); });
    } else if (event == 3) {
      memory.push_back(resident_megabytes(site.process->id()));
    }
  }
  std::ranges::for_each(feeds, [](Feed& feed) { feed.cable.unplug(true); });
  std::this_thread::sleep_for(500ms);
  ASSERT_EQ(site.process->end(SIGTERM), 0);
  for (int i = 0; const Feed& feed : feeds) {
    const int played = playable_frames(files_in(site.folder(std::to_string(i++)), ".mp4"));
    std::printf("%d of %d frames play, in %d connections\n", played, feed.cable.frames.load(),
                feed.cable.connections.load());
    EXPECT_GE(played, feed.cable.frames - 2 * kRate);
  }
  check_visits(site);
  std::ranges::sort(returns_);
  const auto fifth = [&](std::ptrdiff_t which) {
    std::vector part(memory.begin() + which * std::ssize(memory) / 5,
                     memory.begin() + (which + 1) * std::ssize(memory) / 5);
    std::ranges::sort(part);
    return part.at(part.size() / 2);
  };
  std::printf(
      "analysed again after %.1f s at the median of %zu returns, and %.1f s at worst\nmemory by fifths: %.1f "
      "%.1f %.1f %.1f %.1f MB\n",
      returns_.empty() ? 0 : returns_[returns_.size() / 2], returns_.size(),
      returns_.empty() ? 0 : returns_.back(), fifth(0), fifth(1), fifth(2), fifth(3), fifth(4));
  EXPECT_TRUE(length < 20min || fifth(4) < 1.05 * fifth(2));
}

}  // namespace
}  // namespace facekit::test
