#include "support/checks.h"
#include "support/harness.h"

namespace facekit::test {
namespace {

/// Whether each id has one start, and then one end.
testing::AssertionResult paired(const std::vector<Json>& records, std::size_t tracks) {
  std::map<FaceId, std::string> events;
  for (const Json& record : records) {
    if (record["type"] != "frame") {
      events[record["id"]] += record["type"].get<std::string>();
    }
  }
  const auto whole =
      std::ranges::count_if(events, [](const auto& entry) { return entry.second == "track_starttrack_end"; });
  return events.size() == tracks && static_cast<std::size_t>(whole) == tracks
             ? testing::AssertionSuccess()
             : testing::AssertionFailure() << events.size() << " tracks, " << whole << " of them whole";
}

TEST(FaceJsonEnc, WritesARecordForEveryFrame) {
  for (const int count : {0, 1, 7}) {
    const auto frames = records_of(
        "videotestsrc num-buffers=" + std::to_string(count) + " ! video/x-raw,framerate=25/1" + kChain, {});
    ASSERT_EQ(frames.size(), count);
    for (int i = 0; i < count; ++i) {
      Json record = frames[i];
      EXPECT_THAT(record["utc"], testing::MatchesRegex("[-0-9]{10}T[:.0-9]{12}Z"));
      record.erase("utc");
      EXPECT_EQ(record, (Json{{"schema", "facekit/1"},
                              {"type", "frame"},
                              {"frame", i},
                              {"pts", i * 40000000},
                              {"running_time", i * 40000000},
                              {"clock", "host"},
                              {"width", 320},
                              {"height", 240},
                              {"faces", Json::array()}}));
    }
  }
}

TEST(FaceJsonEnc, TracksStartAndEndInRecordsAndOnTheBus) {
  Pipeline pipeline(solvay_video(1024, 5) + kChain + " ! facejsonenc records=tracks ! fakesink name=out");
  pipeline.run();
  for (const auto& records : {pipeline.records(), pipeline.track_messages}) {
    ASSERT_EQ(records.size(), 2 * kSolvayFaces);
    EXPECT_TRUE(paired(records, kSolvayFaces));
    EXPECT_EQ(records.back()["duration"], 160000000);
    EXPECT_EQ(records.back()["attributes"].size(), 7);
    EXPECT_EQ(records.back()["best"]["landmarks"].size(), 5);
  }
}

TEST(FaceJsonEnc, WithNoRecordToWriteTheSinkStillPrerolls) {
  Pipeline pipeline("videotestsrc ! facedetect2 ! facejsonenc records=tracks ! fakesink");
  gst_element_set_state(pipeline.bin(), GST_STATE_PAUSED);
  EXPECT_EQ(gst_element_get_state(pipeline.bin(), nullptr, nullptr, 30 * GST_SECOND),
            GST_STATE_CHANGE_SUCCESS);
}

TEST(FaceJsonEnc, AFlushARestartAndAGapEachEndTheTracks) {
  const Harness harness("facedetect2 ! facejsonenc", photograph().caps);
  std::string text;
  const auto push = [&](int index) { text += bytes_of(harness.push(photograph().frame(index))); };
  push(0);
  gst_harness_push_event(harness.get(), gst_event_new_flush_start());
  gst_harness_push_event(harness.get(), gst_event_new_flush_stop(TRUE));
  GstSegment segment;
  gst_segment_init(&segment, GST_FORMAT_TIME);
  gst_harness_push_event(harness.get(), gst_event_new_segment(&segment));
  for (const int index : {20, 20, 0, 1, 500}) {
    push(index);
  }
  gst_harness_push_event(harness.get(), gst_event_new_eos());
  EXPECT_TRUE(paired(parse_lines(text + bytes_of(harness.pull())), 4 * kSolvayFaces));
}

TEST(FaceJsonEnc, AtShutdownEndsGoToTheBusAndIdsAreNeverReused) {
  Pipeline pipeline(solvay_video(1024, 1000) + kChain + " ! fakesink");
  for (int round = 0; round < 2; ++round) {
    gst_element_set_state(pipeline.bin(), GST_STATE_PAUSED);
    gst_element_get_state(pipeline.bin(), nullptr, nullptr, GST_CLOCK_TIME_NONE);
    pipeline.stop();
  }
  EXPECT_TRUE(paired(pipeline.track_messages, 2 * kSolvayFaces));
}

TEST(FaceJsonEnc, DroppedFramesLoseNoEnd) {
  const auto records = records_of(
      solvay_video(1024, 40) + kChain + " ! videorate drop-only=true ! video/x-raw,framerate=2/1", {});
  EXPECT_TRUE(paired(records, kSolvayFaces));
  EXPECT_LT(records.size(), 2 * kSolvayFaces + 6);
}

TEST(FaceJsonEnc, TakesTheCamerasClockAndHidesItsPassword) {
  const Harness harness("facedetect2 ! facejsonenc records=frames source-id=rtsp://me:secret@door/1",
                        photograph().caps);
  Buffer buffer = photograph().frame();
  const gst::OwnedMini<GstCaps> ntp(gst_caps_new_empty_simple("timestamp/x-ntp"));
  gst_buffer_add_reference_timestamp_meta(buffer.get(), ntp.get(), 4007786400 * GST_SECOND,
                                          GST_CLOCK_TIME_NONE);
  const Json record = Json::parse(bytes_of(harness.push(std::move(buffer))));
  EXPECT_EQ((Json{record["utc"], record["clock"], record["source"]}),
            (Json{"2027-01-01T10:00:00.000Z", "camera", "rtsp://door/1"}));
}

TEST(FaceJsonEnc, PositionsAreRightOrAbsentAfterOtherElements) {
  const std::string analysed = solvay_video(1280, 1) + kChain;
  const Json expected = records_of(analysed).at(0)["faces"];
  const auto after = [&](const std::string& elements) { return records_of(analysed + " ! " + elements); };
  EXPECT_TRUE(same_faces(expected, after("videoconvert ! video/x-raw,format=BGR").at(0)["faces"], 0.99F));
  EXPECT_TRUE(same_faces(expected, after("videoscale ! video/x-raw,width=640,height=881").at(0)["faces"],
                         0.97F, Affine::scaling(0.5F, 1)));
  for (const char* elements :
       {"videoscale ! video/x-raw,width=640,height=640,pixel-aspect-ratio=1/1",
        "videoflip video-direction=horiz", "videocrop left=100", "videobox left=-100"}) {
    Pipeline pipeline(analysed + " ! " + elements + " ! facejsonenc ! fakesink name=out");
    EXPECT_EQ(pipeline.run().text(), "") << elements;
    EXPECT_THAT(pipeline.warnings, testing::ElementsAre(HasSubstr("drops the faces")));
  }
}

}  // namespace
}  // namespace facekit::test
