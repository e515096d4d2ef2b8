#pragma once

#include <gst/gst.h>

#include <functional>
#include <map>
#include <mutex>

#include "core/face.h"
#include "core/stats.h"

namespace facekit::gst {

/// What a processor may use of its element. It lasts through stops and starts.
class Host {
 public:
  using Counter = std::shared_ptr<const std::atomic<std::uint64_t>>;

  explicit Host(GstElement* owner) : element(owner) {}

  FaceId new_id() { return ++last_id_; }
  void warn(const std::string& text) const;
  /// Takes the structure. It is dropped while 10,000 earlier messages lie unread.
  void post(GstStructure* structure);
  /// Gives a `counter_property` its value.
  void expose(const std::string& name, Counter counter);
  std::uint64_t count(const std::string& name) const;

  GstElement* const element;
  const std::shared_ptr<Stats> stats = std::make_shared<Stats>();

 private:
  FaceId last_id_ = 0;
  std::shared_ptr<char> unread_ = std::make_shared<char>();  ///< each message that is alive holds a share
  bool overflowed_ = false;
  mutable std::mutex mutex_;  ///< guards the counters
  std::map<std::string, Counter> counters_;
};

/// Reports an exception on the element's bus, and returns false.
bool guarded(GstElement* element, const std::function<void()>& action) noexcept;

/// The read-only property that reports the Host's stats.
GParamSpec* stats_property();
GParamSpec* counter_property(const char* name, const char* description);

}  // namespace facekit::gst
