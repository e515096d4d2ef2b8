#include <numbers>
#include <numeric>
#include <set>

#include "base/math/matrix.h"
#include "records/visits.h"
#include "support/checks.h"
#include "support/scene.h"
#include "vision/draw/canvas.h"
#include "vision/track/assignment.h"
#include "vision/track/detect_stage.h"

namespace facekit::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;

/// A DetectStage that watches a scene, which `stage` arranges anew for each frame.
struct Watcher {
  explicit Watcher(int fps, const DetectSettings& settings = {})
      : interval(Time(1s) / fps), detection(settings, stats, [this] { return ++last_id; }) {}

  template <class Stage>
  std::vector<FrameFaces> watch(Time duration, const Stage& stage) {
    std::vector<FrameFaces> frames;
    for (Time passed{}; passed < duration; passed += interval) {
      scene.clear();
      stage(seconds(passed));
      frames.push_back(detection.find(scene.view(), {{time += interval, interval}, late}));
    }
    return frames;
  }

  Scene scene{{640, 360}};
  Time interval;
  Time time{};
  bool late = false;
  FaceId last_id = 0;
  std::shared_ptr<Stats> stats = std::make_shared<Stats>();
  DetectStage detection;
};

std::set<FaceId> ids_in(const std::vector<FrameFaces>& frames) {
  std::set<FaceId> ids;
  for (const FrameFaces& frame : frames) {
    for (const Face& face : frame.faces) {
      ids.insert(face.id);
    }
  }
  return ids;
}

class AtFrameRate : public testing::TestWithParam<int> {
 protected:
  Watcher watcher_{GetParam()};
  Scene& scene_ = watcher_.scene;
};
INSTANTIATE_TEST_SUITE_P(Tracking, AtFrameRate, testing::Values(5, 12, 25, 60));

TEST_P(AtFrameRate, FollowsAMovingFaceClosely) {
  const auto frames = watcher_.watch(2s, [&](float t) { scene_.place(0, {80 + 220 * t, 180}, 60); });
  EXPECT_THAT(ids_in(frames), ElementsAre(1));
  for (const FrameFaces& frame : frames) {
    ASSERT_EQ(frame.faces.size(), 1);
    EXPECT_NEAR(frame.faces[0].box.centre().x, 80 + 220 * seconds(frame.time - watcher_.interval), 9);
  }
}

TEST_P(AtFrameRate, FindsANewcomerWithin200Milliseconds) {
  for (int round = 0; round < 8; ++round) {
    watcher_.watch(3s + round * 30ms, [](float) {});
    const Point place{40 + 75 * static_cast<float>(round), 320 - 40 * static_cast<float>(round)};
    const auto frames = watcher_.watch(
        201ms, [&](float) { scene_.place(round, place, 24 + 12 * static_cast<float>(round)); });
    EXPECT_EQ(frames.back().faces.size(), 1) << round;
  }
}

TEST_P(AtFrameRate, KeepsAnIdThroughAShortOcclusionOnly) {
  const auto show = [&](float) { scene_.place(0, {300, 180}, 60); };
  watcher_.watch(1s, show);
  const auto hidden = watcher_.watch(1500ms, [](float) {});
  EXPECT_TRUE(ids_in(hidden).empty());
  EXPECT_THAT(hidden.back().open, ElementsAre(1));
  EXPECT_THAT(ids_in(watcher_.watch(1s, show)), ElementsAre(1));
  EXPECT_TRUE(watcher_.watch(4s, [](float) {}).back().open.empty());
  EXPECT_THAT(ids_in(watcher_.watch(1s, show)), ElementsAre(2));
}

TEST_P(AtFrameRate, SomeoneWhoStepsIntoAnothersPlaceGetsAnotherId) {
  for (int person = 0; person < 6; ++person) {
    const auto frames = watcher_.watch(1s, [&](float) { scene_.place(person, {300, 180}, 70); });
    EXPECT_THAT(ids_in(frames), ElementsAre(person + 1));
    watcher_.watch(600ms, [](float) {});
  }
}

TEST_P(AtFrameRate, StillFacesThatReplaceEachOtherAreToldApartIfTheyDiffer) {
  for (int person = 0; person < 9; ++person) {
    watcher_.watch(1200ms, [&](float) { scene_.place(person, {300, 180}, 70); });
  }
  EXPECT_GE(watcher_.last_id, 4);
}

TEST(Suspects, ASmallFastFaceThatIsUpsideDownStaysOne) {
  DetectStage detection({}, std::make_shared<Stats>(), [] { return 1; });
  Scene scene({640, 360});
  for (int frame = 0; frame < 18; ++frame) {
    const Point centre{47 + 32 * static_cast<float>(frame), 180};
    scene.clear();
    const ImageView view = turned(scene.place(0, centre, 19).view(), Orientation::kTurnHalf);
    const auto found = detection.find(view, {.tick = {frame * 40ms, 40ms}, .exhaustive = true});
    EXPECT_TRUE(std::ranges::any_of(found.suspects, [&](const Detection& suspect) {
      return suspect.box.contains({640 - centre.x, 180});
    })) << frame;
  }
}

TEST_P(AtFrameRate, ATrackThatLeftByTheEdgeIsOver) {
  watcher_.watch(2s, [&](float t) { scene_.place(0, {440 + 150 * t, 180}, 60); });
  EXPECT_TRUE(watcher_.watch(300ms, [](float) {}).back().open.empty());
  EXPECT_THAT(ids_in(watcher_.watch(1s, [&](float t) { scene_.place(0, {620 - 150 * t, 180}, 60); })),
              ElementsAre(2));
}

TEST(Tracking, AFaceHalfHiddenForSecondsStaysTracked) {
  for (int person = 0; person < 5; ++person) {
    Watcher watcher(25);
    const auto frames = watcher.watch(8s, [&](float t) {
      const float raised = std::clamp(std::min(t - 1, 7 - t) * 2, 0.F, 1.F);
      Canvas(watcher.scene.place(person, {300, 180}, 80).view())
          .fill({250, 250 - 68 * raised, 100, 90}, {200, 200, 200});
    });
    EXPECT_THAT(ids_in(frames), ElementsAre(1)) << person;
    EXPECT_GE(std::ranges::count_if(frames, [](const FrameFaces& frame) { return !frame.faces.empty(); }),
              195)
        << person;
  }
}

TEST_P(AtFrameRate, CrossingsAreCountedOnceEachAndInOrder) {
  Watcher watcher(GetParam(),
                  {.lines = "sill: 0,50% 100%,50%; aside: 500,50% 640,50%; back: 100%,250 0,250"});
  VisitLog log;
  // Down to the first line, a long sway on it, on past the last line, and all the way up again.
  const auto height = [](float t) {
    return t < 1 ? 80 + 100 * t : t < 4 ? 180 + 8 * std::sin(9 * (t - 1)) : 300 - std::abs(t - 5) * 120;
  };
  const auto frames = watcher.watch(7s, [&](float t) { watcher.scene.place(0, {300, height(t)}, 60); });
  for (const FrameFaces& frame : frames) {
    log.observe({{.running_time = frame.time}, frame.faces, frame.open});
  }
  const auto ends = log.close();
  ASSERT_EQ(ends.size(), 1);
  std::string story;
  for (const TimedCrossing& crossing : ends[0].visit.crossings) {
    story += crossing.name + (crossing.inward ? " in, " : " out, ");
  }
  ASSERT_EQ(story, "sill in, back out, back in, sill out, ");
  EXPECT_NEAR(seconds(*ends[0].visit.crossings[3].stamp.running_time - frames[0].time), 6.05, 0.2);
  EXPECT_EQ(std::pair(frames.back().markings->at(0).inward, frames.back().markings->at(0).outward),
            std::pair(1UL, 1UL));
}

TEST(Assignment, FindsTheBestOfAllPairings) {
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    constexpr std::size_t kCount = 5;
    std::array<std::array<float, kCount>, kCount> gains{};
    std::vector<std::vector<Offer>> rows(kCount);
    for (std::size_t cell = 0; cell < kCount * kCount; ++cell) {
      if (random() % 2 == 0) {
        gains[cell / kCount][cell % kCount] = static_cast<float>(1 + random() % 20);
        rows[cell / kCount].push_back({cell % kCount, gains[cell / kCount][cell % kCount]});
      }
    }
    float best = 0;
    Rows order = first_rows(kCount);
    do {
      best = std::max(best,
                      std::transform_reduce(gains.begin(), gains.end(), order.begin(), 0.F, std::plus(),
                                            [](const auto& row, std::size_t column) { return row[column]; }));
    } while (std::ranges::next_permutation(order).found);
    std::set<std::size_t> taken;
    for (std::size_t row = 0; const auto column : assign(rows, kCount)) {
      best -= column ? gains[row][*column] : 0;
      EXPECT_TRUE(!column || taken.insert(*column).second);
      ++row;
    }
    EXPECT_EQ(best, 0);
  }
}

TEST(Tracking, FacesThatCrossKeepTheirIds) {
  Watcher watcher(25);
  const auto frames = watcher.watch(3s, [&](float t) {
    watcher.scene.place(1, {500 - 120 * t, 170}, 50).place(0, {140 + 120 * t, 180}, 60);
  });
  const auto leftmost = [](const FrameFaces& frame) {
    return std::ranges::min(frame.faces, {}, [](const Face& face) { return face.box.x; }).id;
  };
  ASSERT_EQ(frames.back().faces.size(), 2);
  EXPECT_THAT(ids_in(frames), ElementsAre(1, 2));
  EXPECT_NE(leftmost(frames.front()), leftmost(frames.back()));
}

/// Person 0 walks in front of a face and hides it for half a second. Returns the id of `after`, who is then
/// there, or 0 if it is that of `before`.
FaceId id_after_passing(int fps, int before, int after) {
  Watcher watcher(fps);
  const auto frames = watcher.watch(3s, [&](float t) {
    watcher.scene.place(t < 1.5F ? before : after, {320, 180}, 44).place(0, {80 + 160 * t, 185}, 90);
  });
  const auto behind = [](const FrameFaces& frame) {
    return std::ranges::min(frame.faces, {}, [](const Face& face) { return face.box.height; });
  };
  EXPECT_EQ(frames.back().faces.size(), 2);
  return behind(frames.back()).id == behind(frames.front()).id ? 0 : behind(frames.back()).id;
}

TEST_P(AtFrameRate, OnlyTheSamePersonComesOutFromBehindAHeadWithTheSameId) {
  for (int person = 1; person < 5; ++person) {
    EXPECT_EQ(id_after_passing(GetParam(), person, person), 0) << person;
    EXPECT_EQ(id_after_passing(GetParam(), person, person + 1), 3) << person;
  }
}

TEST(Tracking, InABusyPictureOnlySmallNewcomersFarFromAnyoneWait) {
  Watcher watcher(25);
  int flicker = 0;
  const auto busy = [&](float) {
    const auto level = static_cast<std::uint8_t>(40 + 37 * ++flicker % 160);
    Canvas(watcher.scene.view()).fill({0, 0, 640, 150}, {level, level, level});
    watcher.scene.place(0, {100, 250}, 60);
  };
  const auto found_within = [&](Time wait, Point place, float height) {
    watcher.watch(11s, busy);
    return watcher
               .watch(wait,
                      [&](float t) {
                        busy(t);
                        watcher.scene.place(1, place, height);
                      })
               .back()
               .faces.size() == 2;
  };
  EXPECT_TRUE(found_within(201ms, {500, 250}, 60));
  EXPECT_TRUE(found_within(201ms, {165, 250}, 28));
  EXPECT_TRUE(found_within(1s, {400, 300}, 24));
}

TEST(Lookout, TakesAnotherLeastSizeBetweenSweeps) {
  const Scene scene({640, 360});
  Lookout lookout;
  lookout.swept(scene.view(), 40, {}, true);
  const auto places = lookout.choose(scene.view(), 20, {}, 200ms);
  EXPECT_EQ(places.small.size(), places.all.size());
  EXPECT_EQ(places.small.count(), places.all.count());
}

TEST(Tracking, AStillSceneIsScannedOnlyInSlowSweeps) {
  Watcher watcher(25);
  const auto frames = watcher.watch(12s, [&](float) { watcher.scene.place(0, {300, 180}, 60); });
  EXPECT_THAT(ids_in(frames), ElementsAre(1));
  EXPECT_EQ(watcher.stats->totals[Stats::kFullScans], 3);
  EXPECT_EQ(watcher.stats->totals[Stats::kPartialScans], 0);
}

TEST(Tracking, ATimeLapseKeepsItsFaces) {
  Watcher watcher(1);
  watcher.interval = 3s;
  const auto frames = watcher.watch(20s, [&](float) { watcher.scene.place(0, {300, 180}, 60); });
  EXPECT_THAT(ids_in(frames), ElementsAre(1));
  EXPECT_TRUE(std::ranges::all_of(frames, [](const FrameFaces& frame) { return frame.faces.size() == 1; }));
}

TEST(Tracking, LateFramesCostLessAndLoseNoFace) {
  Watcher watcher(25);
  watcher.late = true;
  const auto frames = watcher.watch(2s, [&](float t) { watcher.scene.place(0, {100 + 60 * t, 180}, 60); });
  EXPECT_TRUE(std::ranges::all_of(frames, [](const FrameFaces& frame) { return frame.faces.size() == 1; }));
  EXPECT_GE(watcher.stats->totals[Stats::kSkippedUpdates], 35);
  EXPECT_LE(watcher.stats->totals[Stats::kPartialScans], 2);
}

TEST(Tracking, WhenOffEveryFrameIsScannedAfresh) {
  Watcher watcher(25, {.tracking = false});
  const auto frames = watcher.watch(200ms, [&](float) { watcher.scene.place(0, {300, 180}, 60); });
  EXPECT_THAT(ids_in(frames), ElementsAre(1, 2, 3, 4, 5));
  EXPECT_TRUE(frames.back().open.empty());
  EXPECT_EQ(watcher.stats->totals[Stats::kFullScans], 5);
}

TEST(Tracker, WeakDetectionsContinueATrackButStartNone) {
  Tracker tracker;
  const Box box{10, 10, 40, 50};
  const Scene scene({100, 100});
  const ImageView image = scene.view();
  Stats stats;
  Lines lines;
  Time time{};
  const auto faces_at = [&](float score) {
    FrameFaces frame{.size = image.size};
    const Tracker::Senses senses{image, [&](const Box&) { return Detection{box, score}; },
                                 [](const Box&) { return Appearance{1}; }};
    tracker.follow({time += 40ms, 40ms, 0.7F}, senses, stats);
    if (tracker.known().empty()) {
      tracker.add({{box, score}});
    }
    tracker.associate(senses);
    tracker.report(false, {}, lines, [] { return 1; }, frame);
    return frame.faces.size();
  };
  const std::array seen{faces_at(0.5F),  faces_at(0.5F), faces_at(0.75F),
                        faces_at(0.75F), faces_at(0.3F), faces_at(0.3F)};
  EXPECT_THAT(seen, ElementsAre(0, 0, 0, 1, 1, 1));
}

TEST(Motion, SteadiesAJitteringBox) {
  std::mt19937 random(1);
  std::normal_distribution<float> noise(0, 2);
  Motion motion({100, 100, 80, 100}, {});
  float raw = 0;
  float steadied = 0;
  for (int frame = 1; frame < 200; ++frame) {
    const float before = motion.box().x;
    const float jitter = noise(random);
    motion.correct({100 + jitter, 100, 80, 100}, frame * 40ms);
    raw += std::abs(jitter) * std::numbers::sqrt2_v<float>;
    steadied += std::abs(motion.box().x - before);
  }
  EXPECT_LT(steadied, raw / 3);
}

TEST(StreamClock, RisesWhateverTheTimestampsDo) {
  StreamClock clock;
  const Time start = clock.tick(5s, 40ms).time;
  EXPECT_EQ(clock.tick(5100ms, 40ms).time - start, 100ms);
  EXPECT_EQ(clock.tick(5100ms, 40ms).time - start, 140ms);
  const auto restart = clock.tick(0s, 40ms);
  EXPECT_TRUE(restart.restarted);
  EXPECT_EQ(restart.time - start, 180ms);
  EXPECT_EQ(clock.tick(std::nullopt, 40ms).time - start, 220ms);
}

TEST(Zones, DecideWhoCountsAndTimeEachStay) {
  Watcher watcher(25, {.zones = "left: 0,0 50%,0 50%,100% 0,100%; right = 320,0 640,0 640,360 320,360;"
                                "!poster: 0,0 100%,0 100%,120 0,120"});
  const auto frames = watcher.watch(
      3s, [&](float t) { watcher.scene.place(0, {220 + 100 * t, 250}, 60).place(1, {300, 60}, 50); });
  EXPECT_THAT(ids_in(frames), ElementsAre(1));
  const auto& stays = frames.back().faces.at(0).zones;
  ASSERT_EQ(stays.size(), 2);
  EXPECT_EQ(std::tuple(stays[0].name, stays[0].inside, stays[1].name, stays[1].inside),
            std::tuple("left", false, "right", true));
  EXPECT_NEAR(seconds(stays[0].dwell), 1, 0.1);
  EXPECT_NEAR(seconds(stays[1].dwell), 2, 0.1);
}

TEST(Zones, FaultsAreNamed) {
  const auto fault = [](const char* text) { return error_of([&] { return Zones(text); }); };
  EXPECT_THAT(fault("0,0 9,0 9,9"), HasSubstr("has no name"));
  EXPECT_THAT(fault("a: 0,0 9,0"), HasSubstr("zone 'a' needs 3"));
  EXPECT_THAT(fault("a: 0,0 9,0 9,nan"), HasSubstr("'nan' where a coordinate belongs"));
  EXPECT_THAT(fault("a: 0,0 0.5,0 0.5,1"), HasSubstr("takes a % sign"));
  EXPECT_THAT(fault("a: 0,0 9,0 9,9; a: 0,0 9,0 9,9"), HasSubstr("named twice"));
  EXPECT_THAT(error_of([] { return Lines("a: 0,0 9,0 9,9"); }), HasSubstr("line 'a' needs two ends"));
}

}  // namespace
}  // namespace facekit::test
