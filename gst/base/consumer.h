#pragma once

#include "gst/base/processor.h"

namespace facekit::gst {

/// A processor that reads the faces that earlier elements found.
class Consumer : public Processor {
 public:
  explicit Consumer(Host& host) : host_(host) {}

 protected:
  Host& host() const { return host_; }
  /// Null, after one warning, if the meta was dropped on the way. Throws an Error that names the
  /// missing element if no analysis is upstream.
  const Findings* require_findings(const Frame& frame, const char* element);
  /// Of the latest few, none is repeated.
  void warn_once(const Error& fault);

 private:
  Host& host_;
  std::vector<std::string> warnings_;
};

}  // namespace facekit::gst
