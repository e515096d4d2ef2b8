#pragma once

#include <gst/gst.h>

#include <memory>

namespace facekit::gst {

template <auto kRelease>
struct Releaser {
  template <class Object>
  void operator()(Object* object) const {
    kRelease(object);
  }
};

/// Owns one reference, or one allocation, that `kRelease` gives back.
template <class Object, auto kRelease = gst_object_unref>
using Owned = std::unique_ptr<Object, Releaser<kRelease>>;

inline void release_mini_object(void* object) { gst_mini_object_unref(GST_MINI_OBJECT_CAST(object)); }

/// For buffers, caps, events, queries, messages and samples.
template <class Object>
using OwnedMini = Owned<Object, release_mini_object>;

using OwnedText = Owned<gchar, g_free>;

}  // namespace facekit::gst
