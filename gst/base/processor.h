#pragma once

#include "base/frame.h"
#include "base/host.h"
#include "base/needs.h"
#include "base/owned.h"
#include "base/settings.h"

namespace facekit::gst {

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

}  // namespace facekit::gst
