#pragma once

#include <gst/gst.h>

#include <functional>
#include <map>
#include <mutex>

#include "base/error.h"
#include "base/face.h"
#include "base/log.h"
#include "base/stats.h"

namespace facekit::gst {

constexpr const char* kAuthors = "The gst-facekit authors";

/// What a processor may use of its element. It lasts through stops and starts.
class Host : public Log {
 public:
  using Counter = std::shared_ptr<const std::atomic<std::uint64_t>>;
  using OwnCounter = std::shared_ptr<std::atomic<std::uint64_t>>;

  static OwnCounter new_counter() { return std::make_shared<OwnCounter::element_type>(); }

  Host(GstElement* owner, GstDebugCategory* category) : element(owner), category_(category) {}

  FaceId new_id() { return ++last_id_; }
  void warn(const Error& fault) const;
  /// Runs `action` with its log lines in the element's debug category. Reports an exception on the bus, as
  /// an error or a warning, and returns false.
  bool guarded(const std::function<void()>& action,
               GstMessageType severity = GST_MESSAGE_ERROR) const noexcept;
  void write(const std::source_location& where, const char* format, ...) const override;
  /// Takes the structure. It is dropped while 10,000 earlier messages lie unread.
  void post(GstStructure* structure);
  /// Gives a counter property its value.
  void expose(const std::string& name, Counter counter);
  std::uint64_t count(const std::string& name) const;

  GstElement* const element;
  RunId run = 0;  ///< new at each start
  const std::shared_ptr<Stats> stats = std::make_shared<Stats>();
  std::atomic<GstClockTime> timestamp = GST_CLOCK_TIME_NONE;  ///< of the latest buffer, for the log

 private:
  GstDebugCategory* category_;
  FaceId last_id_ = 0;
  std::shared_ptr<char> unread_ = std::make_shared<char>();  ///< each message that is alive holds a share
  bool overflowed_ = false;
  mutable std::mutex mutex_;  ///< guards the counters
  std::map<std::string, Counter> counters_;
};

/// Posts it with the domain and code of its cause, and its place in the source.
void post_fault(GstElement* element, GstMessageType severity, const Error& fault);

/// The reverse, for any element's error.
Cause cause_of(const GError& error);

/// The exception that is being handled, whatever its type.
Error current_error();

}  // namespace facekit::gst
