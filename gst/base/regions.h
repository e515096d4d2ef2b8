#pragma once

#include "meta/meta.h"

// GstVideoRegionOfInterestMeta of type `face`, which other plugins read and write.
namespace facekit::gst {

/// Adds a region for each face, with its track's id.
void export_regions(GstBuffer* buffer, const Findings& findings);

/// The regions that overlap the analysed frame of `findings`, clipped to it.
std::vector<Box> import_regions(GstBuffer* buffer, const Findings& findings);

}  // namespace facekit::gst
