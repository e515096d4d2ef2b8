#include "gst/camera/backlog.h"

#include <utility>

namespace facekit::gst {
namespace {

constexpr std::size_t kMostFrames = 90;

}  // namespace

std::size_t Backlog::put_frame(OwnedMini<GstBuffer> frame, bool live) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return live || closed_ || frames_ < kMostFrames; });
  const bool key = !GST_BUFFER_FLAG_IS_SET(frame.get(), GST_BUFFER_FLAG_DELTA_UNIT);
  std::size_t dropped = 0;
  if (key && (needs_key_ || frames_ >= kMostFrames)) {
    std::erase_if(items_, [](const Item& item) {
      return GST_IS_BUFFER(item.get()) || GST_EVENT_TYPE(item.get()) == GST_EVENT_GAP;
    });
    dropped = std::exchange(frames_, 0);
  }
  needs_key_ = !key && (needs_key_ || frames_ >= kMostFrames);
  if (needs_key_ || closed_) {
    return 1;
  }
  items_.emplace_back(GST_MINI_OBJECT_CAST(frame.release()));
  ++frames_;
  changed_.notify_all();
  return dropped;
}

void Backlog::put_event(OwnedMini<GstEvent> event) {
  const std::scoped_lock lock(mutex_);
  if (!closed_ && (GST_EVENT_TYPE(event.get()) != GST_EVENT_GAP || items_.size() < 2 * kMostFrames)) {
    items_.emplace_back(GST_MINI_OBJECT_CAST(event.release()));
    changed_.notify_all();
  }
}

Backlog::Item Backlog::take() {
  std::unique_lock lock(mutex_);
  if (!changed_.wait_for(lock, std::chrono::milliseconds(100), [&] { return !items_.empty() || closed_; }) ||
      closed_) {
    return nullptr;
  }
  Item first = std::move(items_.front());
  items_.pop_front();
  frames_ -= GST_IS_BUFFER(first.get()) ? 1 : 0;
  changed_.notify_all();
  return first;
}

void Backlog::set_closed(bool closed) {
  const std::scoped_lock lock(mutex_);
  closed_ = closed;
  items_.clear();
  frames_ = 0;
  changed_.notify_all();
}

}  // namespace facekit::gst
