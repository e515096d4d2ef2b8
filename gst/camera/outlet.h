#pragma once

#include "gst/base/owned.h"
#include "gst/camera/timeline.h"

namespace facekit::gst {

/// A source pad of facecamerasrc, with what has gone out on it.
class Outlet {
 public:
  /// The pad may be null, if it was not requested.
  Outlet(GstElement* element, Owned<GstPad> pad, bool dated);

  bool exists() const { return pad_ != nullptr; }
  Time interval() const { return timeline_.interval(); }
  /// The next sample is of another connection.
  void interrupt();
  /// Video that cannot be decoded, for lack of its key frame, is dropped.
  GstFlowReturn push(GstSample* sample, Time arrival);
  /// Tells downstream that nothing came up to `time`.
  void idle(Time time);
  /// In place of a camera's sound, which muxers would wait for. Where they cannot take it, their sound ends.
  void push_silence(Time time);
  void send(GstEvent* event) const;

 private:
  /// Returns false if the sample cannot start a stream.
  bool describe(GstSample* sample);

  Owned<GstPad> pad_;
  bool dated_;
  Timeline timeline_;
  OwnedMini<GstCaps> caps_;
  Time silence_{};  ///< where it has got to
  bool flowing_ = false;
  bool has_segment_ = false;
};

}  // namespace facekit::gst
