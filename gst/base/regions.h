#pragma once

#include "gst/base/findings.h"

// The metas that other plugins read and write. A region is a GstVideoRegionOfInterestMeta of type `face`.
namespace facekit::gst {

/// In whole pixels of the buffer, and clipped to it.
GstVideoRectangle exported_box(const Face& face, const Findings& findings);

/// Adds a region for each face, with its track's id.
void export_regions(GstBuffer* buffer, const Findings& findings);

// GstAnalytics, where GStreamer has that. Each stage adds its own part, so every branch of a tee has it once.

/// Adds each face with its track, and sets the `objects` of the buffer's findings.
void export_objects(GstBuffer* buffer);
/// Adds the attributes that the buffer's faces have and that those of `before` lack, or have otherwise.
void export_attributes(GstBuffer* buffer, const FrameFaces* before);

/// The regions that overlap the analysed frame of `findings`, clipped to it.
std::vector<Box> import_regions(GstBuffer* buffer, const Findings& findings);

}  // namespace facekit::gst
