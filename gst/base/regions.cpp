#include "base/regions.h"

#include "detect/detector.h"

namespace facekit::gst {
namespace {

GQuark face_type() {
  static const GQuark kType = g_quark_from_static_string("face");
  return kType;
}

}  // namespace

void export_regions(GstBuffer* buffer, const Findings& findings) {
  for (const Face& face : findings.frame->faces) {
    const Box box = intersection(findings.map(face.box), Box::of(findings.size));
    const auto x = std::lround(box.x);
    const auto y = std::lround(box.y);
    gst_buffer_add_video_region_of_interest_meta_id(buffer, face_type(), x, y, std::lround(box.right()) - x,
                                                    std::lround(box.bottom()) - y)
        ->id = static_cast<gint>(face.id % G_MAXINT);
  }
}

std::vector<Box> import_regions(GstBuffer* buffer, const Findings& findings) {
  std::vector<Box> boxes;
  gpointer position = nullptr;
  while (GstMeta* meta = gst_buffer_iterate_meta_filtered(buffer, &position,
                                                          GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE)) {
    const auto* region = reinterpret_cast<GstVideoRegionOfInterestMeta*>(meta);
    // Detectors put negative corners into these unsigned fields.
    const auto number = [](guint value) { return static_cast<float>(static_cast<gint>(value)); };
    const Box stored{number(region->x), number(region->y), static_cast<float>(region->w),
                     static_cast<float>(region->h)};
    const Box box = intersection(findings.map.inverse()(stored), Box::of(findings.frame->size));
    if (region->roi_type == face_type() && !box.empty() && boxes.size() < kMaxFaces) {
      boxes.push_back(box);
    }
  }
  return boxes;
}

}  // namespace facekit::gst
