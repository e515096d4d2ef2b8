#pragma once

#include <functional>

#include "base/time.h"
#include "gst/base/owned.h"

namespace facekit::gst {

/// The splitmuxsink or facerecordsink of that name, or the only one, in `neighbour`'s pipeline.
Owned<GstElement> find_splitter(GstElement* neighbour, const std::string& name);

/// Tells of each file that a splitmuxsink begins, on that element's thread, for as long as this lives.
class FragmentWatch {
 public:
  /// `start` is the running time of the file's first frame. It must not throw.
  using Listener = std::function<void(const std::string& path, Time start)>;

  FragmentWatch(const Owned<GstElement>& splitter, Listener listener);
  FragmentWatch(const FragmentWatch&) = delete;
  FragmentWatch& operator=(const FragmentWatch&) = delete;
  ~FragmentWatch();

 private:
  struct Shared;
  Owned<GstBus> bus_;
  guint signal_ = 0;
  gulong hook_ = 0;
  gulong handler_ = 0;
};

}  // namespace facekit::gst
