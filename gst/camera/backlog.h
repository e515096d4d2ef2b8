#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>

#include "gst/base/owned.h"

namespace facekit::gst {

/// Encoded frames and events on their way to a decoder, which it never leaves without the frames that others
/// depend on.
class Backlog {
 public:
  using Item = OwnedMini<GstMiniObject>;

  /// When it is full, a live stream loses its frames up to the next key frame, and any other waits. Returns
  /// the number of frames that were dropped.
  std::size_t put_frame(OwnedMini<GstBuffer> frame, bool live);
  void put_event(OwnedMini<GstEvent> event);
  /// Null after a moment with none.
  Item take();
  /// While it is closed, it is empty.
  void set_closed(bool closed);

 private:
  std::mutex mutex_;  ///< guards the rest
  std::condition_variable changed_;
  std::deque<Item> items_;
  std::size_t frames_ = 0;
  bool needs_key_ = false;
  bool closed_ = false;
};

}  // namespace facekit::gst
