#pragma once

#include "gst/base/recorder.h"
#include "io/outbox.h"

namespace facekit::gst {

struct PublishingSettings : RecorderSettings {
  PublishingSettings() { records = kTracks; }

  guint queue_size = 10000;
  std::string spool;
};

/// What the sinks for brokers share. They take analysed video, or the text of facejsonenc, and queue its
/// records.
class Publishing : public Recorder {
 public:
  explicit Publishing(Host& host);
  void configure(const PublishingSettings& settings, const Needs& downstream);
  void process(Frame& frame) override;
  void idle() override { pass_on_faults(); }
  void finish() override;

 protected:
  template <class Settings>
  static void declare_queue(Properties<Settings>& properties) {
    properties.add(
        &Settings::queue_size,
        {"queue-size", "Queue size", "The most records that wait for the broker; the oldest give way"}, 1,
        1000000);
    properties.add(&Settings::spool,
                   {"spool", "Spool",
                    "A file in which records wait too, so that they outlast a stop or a crash; read at start",
                    kStartSetting});
    declare_source_id(properties);
    declare_records(properties);
    properties.counter("published", "Records that the broker acknowledged");
    properties.counter("dropped", "Records that were given up");
    properties.counter("waiting", "Records that the broker has yet to acknowledge");
    properties.counter("connected", "1 while a broker is connected");
  }

  const std::shared_ptr<Outbox> outbox = std::make_shared<Outbox>();

 private:
  void write(const std::vector<TrackRecord>& tracks, const FrameRecord* frame) override;
  void pass_on_faults();

  bool configured_ = false;
  bool finished_ = false;
};

}  // namespace facekit::gst
