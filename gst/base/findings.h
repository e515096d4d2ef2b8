#pragma once

#include <gst/video/video.h>

#include "base/face.h"

namespace facekit::gst {

/// Faces, and where the frame that they were found in lies in a buffer.
struct Findings {
  std::shared_ptr<const FrameFaces> frame;
  Affine map;                  ///< from the analysed frame to the buffer's pixels, before any crop meta
  Size size;                   ///< of the buffer's pixels
  std::vector<guint> objects;  ///< each face's id in the buffer's GstAnalytics meta, where there is one

  /// What a crop meta on the buffer leaves visible, or else all of it.
  Box visible(GstBuffer* buffer) const;
  /// From the analysed frame to the visible one.
  Affine to_visible(GstBuffer* buffer) const;
};

GType meta_api_type();

/// Null if nobody looked.
const Findings* findings(GstBuffer* buffer);

/// Replaces what the writable buffer held. Buffers that it was copied from keep theirs.
void attach(GstBuffer* buffer, Findings findings);

}  // namespace facekit::gst

struct GstFacekitMeta {
  GstMeta meta;
  GstBuffer* buffer;  ///< the owner
  facekit::gst::Findings findings;
};
