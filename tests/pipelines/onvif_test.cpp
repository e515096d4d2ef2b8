#include <gst/rtp/rtp.h>

#include <pugixml.hpp>

#include "base/text.h"
#include "gst/base/frame.h"
#include "records/onvif/document.h"
#include "support/camera.h"
#include "support/checks.h"
#include "support/footage.h"
#include "support/harness.h"
#include "support/process.h"

namespace facekit::test {
namespace {

using testing::AnyOfArray;

std::string value_at(const std::string& xml, const std::string& path) {
  pugi::xml_document document;
  EXPECT_TRUE(document.load_string(xml.c_str())) << xml;
  return pugi::xpath_query(("string(" + path + ")").c_str()).evaluate_string(document);
}

/// Joins RTP payloads up to each marker.
void depayload(GstBuffer* packet, std::vector<std::string>& documents) {
  GstRTPBuffer rtp{};
  gst_rtp_buffer_map(packet, GST_MAP_READ, &rtp);
  documents.back().append(static_cast<const char*>(gst_rtp_buffer_get_payload(&rtp)),
                          gst_rtp_buffer_get_payload_len(&rtp));
  documents.resize(documents.size() + (gst_rtp_buffer_get_marker(&rtp) != FALSE ? 1 : 0));
  gst_rtp_buffer_unmap(&rtp);
}

/// The documents and the video's bytes, as a client of the restreamer gets them.
std::pair<std::vector<std::string>, std::size_t> restreamed() {
  const Camera camera(panning_stream("h265", 100));
  const Process server({script("restream"), camera.uri(), "--port", "0"});
  EXPECT_TRUE(eventually([&] { return server.output().ends_with("/faces\n"); })) << server.output();
  const std::string uri = split(server.output(), "\n").back();
  EXPECT_THAT(uri, testing::StartsWith("rtsp://127.0.0.1:"));
  Pipeline client("rtspsrc name=source latency=100 location=" + uri +
                  " source. ! application/x-rtp,encoding-name=VND.ONVIF.METADATA,clock-rate=90000 ! fakesink "
                  "name=metadata async=false"
                  " source. ! application/x-rtp,encoding-name=H265 ! fakesink name=out async=false");
  std::vector<std::string> documents(1);
  std::atomic<std::size_t> count = 0;
  client.watch("metadata", [&](GstBuffer* packet) {
    depayload(packet, documents);
    count = documents.size();
  });
  client.start();
  EXPECT_TRUE(eventually([&] { return count > 20; })) << server.output();
  client.stop();
  return {{documents.begin() + 1, std::max(documents.begin() + 1, documents.end() - 1)},
          client.text().size()};
}

TEST(Onvif, AFaceHasItsPlaceAndAttributesInOnvifsTerms) {
  const Face face{.id = 7,
                  .box = {160, 120, 160, 180},
                  .score = 0.97F,
                  .pose = Pose{10, -4, 2},
                  .attributes = {{"gender", "female"},
                                 {"age", "30-39", 1, 33},
                                 {"expression", "surprise"},
                                 {"beard", "no"},
                                 {"glasses", "yes"}}};
  const std::string xml =
      onvif_document({{.utc = UtcTime(std::chrono::seconds(1798797600)), .size = {640, 480}}, {face}}, {5},
                     "a\"<b>\x01\uFFFE");
  const std::vector<std::pair<std::string, std::string>> expected{
      {"//tt:Frame/@UtcTime", "2027-01-01T10:00:00.000Z"},
      {"//tt:Frame/@Source", "a\"<b> \uFFFD"},
      {"//tt:Object/@ObjectId", "7"},
      {"concat(//@left, ' ', //@top, ' ', //@right, ' ', //@bottom)", "-0.5000 0.5000 0.0000 -0.2500"},
      {"concat(//@x, ' ', //@y)", "-0.2500 0.1250"},
      {"concat(//tt:Min, ' ', //tt:Max)", "30 39"},
      {"//fc:Gender", "Female"},
      {"//fc:Expression", "RaisedEyebrows"},
      {"//fc:Beard", "false"},
      {"count(//fc:Mustache)", "0"},
      {"//fc:Opticals/fc:Wear", "true"},
      {"//@yaw", "10"},
      {"//tt:Delete/@ObjectId", "5"}};
  for (const auto& [path, value] : expected) {
    EXPECT_EQ(value_at(xml, path), value);
  }
}

TEST(Onvif, AnEmptySceneHasAHeartbeatAndTracksAreDeletedAtTheEnd) {
  const auto documents = [](const std::string& source) {
    Pipeline pipeline(source + kChain + " ! faceonvifenc ! fakesink name=out");
    return split(pipeline.run().text(), "?");
  };
  EXPECT_EQ(documents("videotestsrc num-buffers=80 ! video/x-raw,framerate=25/1").size(), 1 + 2 * 4);
  EXPECT_EQ(value_at(documents(solvay_video(1024, 2)).back().substr(1), "count(//tt:Delete)"), "29");
}

// As gst-plugins-rs's onvifmetadatacombiner asks.
TEST(Onvif, DocumentsAreParsedAndCarryTheirTime) {
  Pipeline pipeline(
      solvay_video(640, 2) +
      " ! facedetect2 ! faceonvifenc ! application/x-onvif-metadata,parsed=true ! fakesink name=sink");
  int documents = 0;
  pipeline.watch("sink", [&](GstBuffer* buffer) {
    const auto* meta = gst_buffer_get_reference_timestamp_meta(buffer, gst::ntp_reference().get());
    ASSERT_NE(meta, nullptr);
    EXPECT_EQ(iso_time(UtcTime(Time(meta->timestamp) - gst::kNtpToUnix)),
              value_at(gst::bytes_in(buffer), "//@UtcTime"));
    ++documents;
  });
  pipeline.run();
  EXPECT_EQ(documents, 3);
}

TEST(Onvif, ThePayloaderMarksADocumentsLastPacket) {
  const Harness harness("rtpfaceonvifpay mtu=112", "application/x-onvif-metadata");
  std::vector<std::string> documents(1);
  for (const std::string& text : {std::string(250, 'a'), std::string(100, 'b')}) {
    for (Buffer packet = harness.push(Buffer(gst_buffer_new_memdup(text.data(), text.size()))); packet;
         packet = harness.pull()) {
      EXPECT_LE(gst_buffer_get_size(packet.get()), 112);
      depayload(packet.get(), documents);
    }
  }
  EXPECT_THAT(documents, testing::ElementsAre(std::string(250, 'a'), std::string(100, 'b'), ""));
}

TEST(Onvif, TheRestreamerServesVideoAndDocumentsWithListedValues) {
  const auto [documents, video_bytes] = restreamed();
  EXPECT_GT(video_bytes, 10000);
  ASSERT_FALSE(documents.empty());
  for (const std::string& xml : documents) {
    EXPECT_THAT(value_at(xml, "//fc:Gender"), AnyOfArray({"Male", "Female"}));
    EXPECT_THAT(value_at(xml, "//fc:Expression"),
                AnyOfArray<std::string>({"Natural", "Smile", "RaisedEyebrows", "Squint", "Frown", "Other"}));
    EXPECT_EQ(value_at(xml,
                       "count(//tt:BoundingBox[@left < -1 or @right > 1 or @top > 1 or @bottom < -1 or @top "
                       "<= @bottom])"),
              "0");
  }
}

TEST(Onvif, RestreamedDocumentsPassTheStrictValidator) {
  SKIP_WITHOUT_SHARED_DATA();
  const Scratch scratch;
  std::vector<std::string> arguments{source_root() / "../shared/onvif/validate.sh", "--strict",
                                     scratch.write("delete.xml", onvif_document({}, {1, 2}, "door"))};
  for (const std::string& xml : restreamed().first) {
    arguments.push_back(scratch.write(std::to_string(arguments.size()) + ".xml", xml));
  }
  const Exit exit = execute(arguments);
  EXPECT_GT(arguments.size(), 20);
  EXPECT_EQ(exit.status, 0) << exit.err;
}

}  // namespace
}  // namespace facekit::test
