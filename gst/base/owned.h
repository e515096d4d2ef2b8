#pragma once

#include <gst/gst.h>

#include "base/scoped.h"

namespace facekit::gst {

template <class Object, auto kRelease = gst_object_unref>
using Owned = Handle<Object, kRelease>;

inline void release_mini_object(void* object) { gst_mini_object_unref(GST_MINI_OBJECT_CAST(object)); }

/// For buffers, caps, events, queries, messages and samples.
template <class Object>
using OwnedMini = Owned<Object, release_mini_object>;

using OwnedText = Owned<gchar, g_free>;

}  // namespace facekit::gst
