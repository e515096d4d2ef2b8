#pragma once

#include "gst/base/findings.h"

// The metas that other plugins read and write. A region is a GstVideoRegionOfInterestMeta of type `face`.
namespace facekit::gst {

/// In whole pixels of the buffer, and clipped to it.
GstVideoRectangle exported_box(const Face& face, const Findings& findings);

/// Adds a region for each face, with its track's id.
void export_regions(GstBuffer* buffer, const Findings& findings);

/// Adds each face with its track and attributes as GstAnalytics metadata, where GStreamer has that.
void export_analytics(GstBuffer* buffer, const Findings& findings);

/// The regions that overlap the analysed frame of `findings`, clipped to it.
std::vector<Box> import_regions(GstBuffer* buffer, const Findings& findings);

}  // namespace facekit::gst
