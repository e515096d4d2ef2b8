#pragma once

#include "gst/base/consumer.h"
#include "records/visits.h"

namespace facekit::gst {

/// A stage of the analysis. The last in a chain posts its tracks' starts and ends on the bus.
class Analyser : public Consumer {
 public:
  using Consumer::Consumer;
  Needs needs() const final { return {.descriptors = descriptors(), .posts_tracks = true}; }
  void process(Frame& frame) final;
  void interrupt(const char* reason) final;

 protected:
  virtual Descriptors descriptors() const { return {}; }
  virtual void analyse(Frame& frame) = 0;
  virtual void end_tracks(const char* /*reason*/) {}

 private:
  void post(const std::vector<TrackRecord>& records) const;

  VisitLog visits_;
};

}  // namespace facekit::gst
