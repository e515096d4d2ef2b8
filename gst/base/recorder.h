#pragma once

#include "base/consumer.h"
#include "record/visits.h"

namespace facekit::gst {

/// A processor that turns faces into records. Its element has `source_id_property`.
class Recorder : public Consumer {
 public:
  using Consumer::Consumer;
  void configure(const Settings& settings, const Needs& downstream) override;
  void process(Frame& frame) override;
  void interrupt() override;

 protected:
  /// `frame` is null for the ends that an interruption causes.
  virtual void write(const std::vector<TrackRecord>& tracks, const FrameRecord* frame) = 0;
  const std::string& source() const { return source_; }

 private:
  std::string source_;
  VisitLog visits_;
};

GParamSpec* source_id_property();

/// Which records are wanted: the value of `records_property`.
struct RecordKinds {
  static constexpr guint kFrames = 1;
  static constexpr guint kTracks = 2;

  /// The lines of those that are.
  std::string json(const std::vector<TrackRecord>& tracks, const FrameRecord* frame,
                   const std::string& source) const;

  guint flags = kFrames | kTracks;
};

GParamSpec* records_property(guint usual);

}  // namespace facekit::gst
