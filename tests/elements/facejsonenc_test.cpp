#include <set>

#include "support/checks.h"
#include "support/harness.h"

namespace facekit::test {
namespace {

TEST(FaceJsonEnc, WritesARecordForEveryFrame) {
  for (const int count : {0, 1, 7}) {
    const auto frames = records_of(
        "videotestsrc num-buffers=" + std::to_string(count) + " ! video/x-raw,framerate=25/1" + kChain, {});
    ASSERT_EQ(frames.size(), count);
    for (int i = 0; i < count; ++i) {
      Json record = frames[i];
      EXPECT_THAT(record["utc"], testing::MatchesRegex("[-0-9]{10}T[:.0-9]{12}Z"));
      EXPECT_EQ(record["run"], frames[0]["run"]);
      record.erase("utc");
      record.erase("run");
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
    EXPECT_EQ(records.back()["attributes"].size(), 8);
    EXPECT_EQ(records.back()["best"]["landmarks"].size(), 5);
  }
}

TEST(FaceJsonEnc, ARunIsTheSameEverywhereInOneRunAndInNoOther) {
  Pipeline pipeline(solvay_video(640, 2) + kChain + " ! facejsonenc ! fakesink name=out");
  std::set<std::string> runs;
  for (std::size_t round = 1; round <= 2; ++round) {
    pipeline.run();
    for (const auto& records : {pipeline.records(), pipeline.track_messages}) {
      std::ranges::for_each(records, [&](const Json& record) { runs.insert(record.at("run")); });
    }
    EXPECT_EQ(runs.size(), round);
  }
}

TEST(FaceJsonEnc, ATrackWithNoUsableFaceSaysSo) {
  const auto end = [](const std::string& quality) {
    return records_of(solvay_video(1024, 2) + " ! facedetect2 ! facealign min-quality=" + quality +
                          " ! facefeatures ! faceattr",
                      "track_end")
        .at(0);
  };
  EXPECT_EQ(end("1").value("usable", true), false);
  EXPECT_FALSE(end("1").contains("attributes"));
  EXPECT_FALSE(end("0").contains("usable"));
}

TEST(FaceJsonEnc, RecordsFollowTheSchema) {
  const Scratch scratch;
  Pipeline pipeline(solvay_video(640, 2) +
                    " ! facedetect2 zones=\"left: 0,0 50%,0 0,100%\" ! facealign ! facefeatures ! faceattr"
                    " ! facesnapshot location=" +
                    scratch / "faces ! facejsonenc source-id=door ! fakesink name=out");
  EXPECT_TRUE(follows_schema(scratch.write("video.jsonl", pipeline.run().text())));
  EXPECT_TRUE(follows_schema(scratch.write("picture.jsonl", command({"images", solvay(640)}).out)));
  EXPECT_FALSE(follows_schema(scratch.write("wrong.jsonl", R"({"schema":"facekit/1","type":"frame"})")));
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

TEST(FaceJsonEnc, TheNextFileOfAListHasTracksOfItsOwn) {
  const std::string part = solvay_video(1024, 5) + " ! list. ";
  EXPECT_TRUE(paired(records_of(part + part + "concat name=list ! facedetect2", {}), 2 * kSolvayFaces));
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

TEST(FaceJsonEnc, PositionsAreRightOrAbsentAfterAnEncoder) {
  const std::string analysed = solvay_video(640, 1) + kChain;
  const Json expected = records_of(analysed).at(0)["faces"];
  for (const char* codec : {"x264enc speed-preset=ultrafast ! avdec_h264", "jpegenc ! jpegdec"}) {
    Pipeline pipeline(analysed + " ! " + codec + " ! facejsonenc ! fakesink name=out");
    const auto frames = pipeline.run().records("frame");
    EXPECT_TRUE(frames.empty() ? !pipeline.warnings.empty() : same_faces(expected, frames[0]["faces"], 0.99F))
        << codec;
  }
}

TEST(FaceJsonEnc, ALocaleWithDecimalCommasChangesNothing) {
  const Scratch scratch;
  ASSERT_EQ(execute({"localedef", "-i", "de_DE", "-f", "ISO-8859-1", scratch / "de_DE"}).status, 0);
  const auto said = [&](const std::string& locale, const std::string& line) {
    return execute({"env", "LOCPATH=" + scratch / "", "LC_ALL=" + locale, "sh", "-c", line}).out;
  };
  ASSERT_EQ(said("de_DE", "locale decimal_point"), ",\n");
  for (const char* encoder : {"facejsonenc", "faceonvifenc"}) {
    const std::string line =
        "gst-launch-1.0 -q " + solvay_video(640, 1) +
        R"( ! facedetect2 zones='"a: 0.5,0 62.5%,0 0,99.5%"' ! facealign ! facefeatures ! faceattr ! )" +
        encoder + " ! fdsink | sed -E 's/T[0-9:.]+Z//g; s/.run.:.[0-9a-f]+//'";
    EXPECT_THAT(said("de_DE", line),
                testing::AllOf(testing::ContainsRegex("[0-9][.][0-9]"), said("C", line)));
  }
}

}  // namespace
}  // namespace facekit::test
