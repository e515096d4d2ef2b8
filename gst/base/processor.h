#pragma once

#include <mutex>

#include "base/frame.h"
#include "base/needs.h"
#include "base/owned.h"
#include "base/settings.h"
#include "core/stats.h"

namespace facekit::gst {

/// What a processor may use of its element. It lasts through stops and starts.
class Host {
 public:
  using Counter = std::shared_ptr<const std::atomic<std::uint64_t>>;

  explicit Host(GstElement* owner) : element(owner) {}

  FaceId new_id() { return ++last_id_; }
  void warn(const std::string& text) const;
  /// Takes the structure.
  void post(GstStructure* structure) const;
  /// Gives a `counter_property` its value.
  void expose(const std::string& name, Counter counter);
  std::uint64_t count(const std::string& name) const;

  GstElement* const element;
  const std::shared_ptr<Stats> stats = std::make_shared<Stats>();

 private:
  FaceId last_id_ = 0;
  mutable std::mutex mutex_;  ///< guards the counters
  std::map<std::string, Counter> counters_;
};

/// Reports an exception on the element's bus, and returns false.
bool guarded(GstElement* element, const std::function<void()>& action) noexcept;

/// An element's work and running state: made at start, dropped at stop, and called by one thread at
/// a time. Any exception becomes an error on the bus.
class Processor {
 public:
  virtual ~Processor() = default;

  /// Before the first frame, and before the next whenever a property or a downstream need changes.
  virtual void configure(const Settings& settings, const Needs& downstream) = 0;
  /// Read after each `configure`.
  virtual Needs needs() const { return {}; }
  virtual void process(Frame& frame) = 0;
  /// The stream ended, was flushed or is being shut down. No track outlives that.
  virtual void interrupt() {}

  /// For encoders: what `process` and `interrupt` want sent downstream, a buffer each.
  std::vector<std::string> output;
};

enum class Role {
  kAnalyse,  ///< reads pixels and changes the meta
  kPaint,    ///< changes pixels
  kEncode,   ///< turns the meta into another format
  kSink,     ///< sends the meta elsewhere
};

struct ElementInfo {
  const char* type_name;
  const char* long_name;
  const char* description;
  Role role;
  std::vector<GParamSpec*> (*properties)();
  std::unique_ptr<Processor> (*make)(Host& host);
  const char* other_caps = nullptr;  ///< an encoder's output, or what a sink takes besides video
};

template <class Concrete>
std::unique_ptr<Processor> make_processor(Host& host) {
  return std::make_unique<Concrete>(host);
}

/// Registers the type if that has not been done, and then the name. `info` is static.
bool register_element(GstPlugin* plugin, const char* name, const ElementInfo& info);

/// The read-only property that reports the Host's stats.
GParamSpec* stats_property();
GParamSpec* counter_property(const char* name, const char* description);

}  // namespace facekit::gst
