#pragma once

#include "base/consumer.h"
#include "record/visits.h"

namespace facekit::gst {

/// A stage of the analysis. The last in a chain posts its tracks' starts and ends on the bus.
class Analyser : public Consumer {
 public:
  using Consumer::Consumer;
  void configure(const Settings& settings, const Needs& downstream) final;
  Needs needs() const final { return {.descriptors = descriptors(), .posts_tracks = true}; }
  void process(Frame& frame) final;
  void interrupt() final;

 protected:
  virtual void apply(const Settings& settings, const Needs& downstream) = 0;
  virtual Descriptors descriptors() const { return {}; }
  virtual void analyse(Frame& frame) = 0;
  virtual void end_tracks() {}

 private:
  void post(const std::vector<TrackRecord>& records) const;

  bool posts_tracks_ = false;
  VisitLog visits_;
};

}  // namespace facekit::gst
