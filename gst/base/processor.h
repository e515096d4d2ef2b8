#pragma once

#include "gst/base/frame.h"
#include "gst/base/host.h"
#include "gst/base/needs.h"
#include "gst/base/owned.h"
#include "gst/base/properties.h"

namespace facekit::gst {

/// An element's work and running state: made at start, dropped at stop, and called by one thread at
/// a time. Any exception becomes an error on the bus.
///
/// Each also has a struct `Settings`, a static `declare(Properties<Settings>&)`, and a
/// `configure(const Settings&, const Needs& downstream)`, which is called before the first frame, and before
/// the next whenever a property or a downstream need changes.
class Processor {
 public:
  virtual ~Processor() = default;

  /// Read after each `configure`.
  virtual Needs needs() const { return {}; }
  virtual void process(Frame& frame) = 0;
  /// Time passes without a frame.
  virtual void idle() {}
  /// Whether to be configured again though no property has changed.
  virtual bool outdated() const { return false; }
  /// The stream ended, was flushed or is being shut down, as `reason` tells the log. No track outlives that.
  virtual void interrupt(const char* /*reason*/) {}
  /// For sinks, after the last `interrupt`: sees that all has arrived, and throws if it has not.
  virtual void finish() {}
  /// Takes an event on its way downstream, and returns it, another or null.
  virtual OwnedMini<GstEvent> filter(OwnedMini<GstEvent> event) { return event; }

  struct Output {
    std::string bytes;
    std::optional<UtcTime> utc;  ///< for a reference timestamp meta
  };
  /// For encoders: what `process` and `interrupt` want sent downstream, a buffer each.
  std::vector<Output> output;
};

enum class Role {
  kAnalyse,  ///< reads pixels and changes the meta
  kPaint,    ///< changes pixels
  kEncode,   ///< turns the meta into another format
  kSink,     ///< sends the meta elsewhere
};

/// What the base needs of a processor's own types.
struct Implementation {
  PropertyTable (*properties)();
  std::unique_ptr<Processor> (*make)(Host& host);
  void (*configure)(Processor& processor, const std::any& settings, const Needs& downstream);
};

template <class Concrete>
constexpr Implementation implemented_by() noexcept {
  using Settings = Concrete::Settings;
  return {properties_of<Concrete>,
          [](Host& host) -> std::unique_ptr<Processor> { return std::make_unique<Concrete>(host); },
          [](Processor& processor, const std::any& settings, const Needs& downstream) {
            static_cast<Concrete&>(processor).configure(std::any_cast<const Settings&>(settings), downstream);
          }};
}

struct ElementInfo {
  const char* name;  ///< also of its debug category
  const char* type_name;
  const char* long_name;
  const char* description;
  Role role;
  Implementation implementation;
  const char* other_caps = nullptr;  ///< an encoder's output, or what a sink takes besides video
};

/// Registers the type if that has not been done, and then the name. `info` is static.
bool register_element(GstPlugin* plugin, const ElementInfo& info, const char* other_name = nullptr);

}  // namespace facekit::gst
