#pragma once

#include <gst/video/video.h>

#include <span>

#include "base/error.h"
#include "base/image/image.h"

namespace facekit::gst {

/// The raw video that every element takes. It has no limit of size, since a failed negotiation
/// would not name the cause.
GstCaps* video_caps();

/// Raw video of any format, in any memory. Elements link to it, so that they can say what is missing.
GstCaps* any_video_caps();

/// For an upstream that offers none of `video_caps`: names the element to add.
Error unreadable_video(const GstCaps* offered);

/// A buffer's pixels, mapped for as long as this lives. Throws an Error if the buffer is smaller
/// than its caps and its video meta say.
class Pixels {
 public:
  Pixels(const GstVideoInfo& info, GstBuffer* buffer, GstMapFlags access);
  Pixels(const Pixels&) = delete;
  Pixels& operator=(const Pixels&) = delete;
  ~Pixels() { gst_video_frame_unmap(&frame_); }

  /// All of them, whatever a crop meta says.
  ImageView view() const;

 private:
  GstVideoFrame frame_{};
};

/// The size of the buffer's pixels, which is larger than the caps say where a crop meta applies.
Size stored_size(const GstVideoInfo& info, GstBuffer* buffer);

/// The stored pixels within `area`, which is whole pixels, so that nothing outside is ever read.
ImageView restricted(ImageView view, const Box& area);

}  // namespace facekit::gst
