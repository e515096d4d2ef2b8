// facekafkasink against librdkafka's mock cluster, read back by kcat.
#include <librdkafka/rdkafka.h>
#include <librdkafka/rdkafka_mock.h>

#include "base/text.h"
#include "gst/base/pipelines.h"
#include "support/camera.h"
#include "support/checks.h"
#include "support/pipeline.h"
#include "support/site.h"

namespace facekit::test {
namespace {

class Kafka : public testing::Test {
 protected:
  static rd_kafka_t* quiet_host() {
    rd_kafka_conf_t* settings = rd_kafka_conf_new();
    rd_kafka_conf_set_log_cb(settings, nullptr);
    return rd_kafka_new(RD_KAFKA_PRODUCER, settings, nullptr, 0);
  }

  std::string brokers() const { return rd_kafka_mock_cluster_bootstraps(cluster_.get()); }
  std::string sink(const std::string& properties = "") const {
    return " ! facekafkasink name=sink topic=faces source-id=door brokers=" + brokers() + " " + properties;
  }
  /// Each one's key, a space and its record.
  std::vector<std::string> messages() const {
    return split(execute({"kcat", "-C", "-e", "-q", "-b", brokers(), "-t", "faces", "-f", "%k %s\n"}).out,
                 "\n");
  }

  Handle<rd_kafka_t, rd_kafka_destroy> host_{quiet_host()};
  Handle<rd_kafka_mock_cluster_t, rd_kafka_mock_cluster_destroy> cluster_{
      rd_kafka_mock_cluster_new(host_.get(), 1)};
};

TEST_F(Kafka, PublishesInOrderWithTheSourceAsKey) {
  EXPECT_EQ(
      Pipeline(solvay_video(1024, 3) + kChain + sink("settings=\"acks=all client.id='a b'\"")).run().error,
      "");
  const auto all = messages();
  ASSERT_EQ(all.size(), 2 * kSolvayFaces);
  EXPECT_THAT(all, testing::Each(testing::StartsWith(R"(door {"schema")")));
  EXPECT_THAT(all[kSolvayFaces - 1], HasSubstr("track_start"));
  EXPECT_THAT(all[kSolvayFaces], HasSubstr("track_end"));
}

TEST_F(Kafka, WhatAnOutageKeepsIsAnErrorOrWaitsInTheSpool) {
  const Scratch scratch;
  const std::string faces = solvay_video(1024, 1) + " ! facedetect2";
  rd_kafka_mock_broker_set_down(cluster_.get(), 1);
  EXPECT_THAT(Pipeline(faces + sink()).run().error, HasSubstr("58 records were not published"));
  EXPECT_EQ(Pipeline(faces + sink("spool=" + scratch / "spool")).run().error, "");
  rd_kafka_mock_broker_set_up(cluster_.get(), 1);
  EXPECT_EQ(
      Pipeline("videotestsrc num-buffers=1 ! facedetect2" + sink("spool=" + scratch / "spool")).run().error,
      "");
  EXPECT_EQ(messages().size(), 2 * kSolvayFaces);
  EXPECT_EQ(contents(scratch / "spool"), "");
}

TEST_F(Kafka, RefusesBadSettingsAndCountsARecordThatIsTooLarge) {
  const std::string faces = solvay_video(1024, 1) + " ! facedetect2";
  EXPECT_THAT(Pipeline(faces + sink("topic=a/b")).run().error, HasSubstr("the Kafka topic 'a/b'"));
  EXPECT_THAT(Pipeline(faces + sink("settings=acks")).run().error, HasSubstr("name=value"));
  Pipeline small(faces + sink("records=frames+tracks settings=message.max.bytes=2000"));
  EXPECT_THAT(small.run().warnings, testing::Contains(HasSubstr("too large")));
  EXPECT_EQ(gst::count_of(gst::element_named(small.bin(), "sink"), "dropped"), 1);
}

TEST_F(Kafka, ASitePublishesThroughAnOutageAndSaysSo) {
  const Camera camera(visitors_stream());
  const Site site("[kafka]\nbrokers = '" + brokers() + "'\ntopic = 'faces'\nsettings = { linger.ms = 1 }\n" +
                  camera_table("door", camera.uri()));
  const auto broker = [&](const std::string& name) {
    return site.metric("broker_" + name + R"({camera="door",broker="kafka"})");
  };
  ASSERT_TRUE(eventually([&] { return broker("up") == 1; })) << site.process->output();
  rd_kafka_mock_broker_set_down(cluster_.get(), 1);
  ASSERT_TRUE(eventually([&] { return broker("up") == 0 && broker("waiting") > 1; }));
  EXPECT_THAT(site.page("/healthz"), HasSubstr("door: the kafka broker is not connected"));
  rd_kafka_mock_broker_set_up(cluster_.get(), 1);
  ASSERT_TRUE(eventually([&] { return broker("waiting") == 0; }));
  EXPECT_EQ(site.process->end(SIGTERM), 0);
  EXPECT_GE(messages().size(), 2 * site.visits().size());
}

}  // namespace
}  // namespace facekit::test
