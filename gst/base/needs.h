#pragma once

#include <gst/gst.h>

#include "vision/features/descriptor.h"

namespace facekit::gst {

/// What elements ask of those upstream of them.
struct Needs {
  Descriptors descriptors;
  bool exhaustive = false;    ///< a full scan of every frame, down to the smallest faces
  bool every_look = false;    ///< every face is classified anew on every frame
  bool posts_tracks = false;  ///< a later stage, which knows more, posts the track messages

  void add(const Needs& more);
  bool operator==(const Needs&) const = default;
};

/// Gathers the needs of every element downstream of `source`.
Needs ask_downstream(GstPad* source);

/// Adds `own` if `query` is the one that ask_downstream sends, and says whether it is. The caller
/// then forwards it and returns FALSE, since a tee stops at the first branch that returns TRUE.
bool contribute(GstQuery* query, const Needs& own);

}  // namespace facekit::gst
