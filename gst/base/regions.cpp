#include "gst/base/regions.h"

namespace facekit::gst {
namespace {

GQuark face_type() {
  static const GQuark kType = g_quark_from_static_string("face");
  return kType;
}

}  // namespace

GstVideoRectangle exported_box(const Face& face, const Findings& findings) {
  const Box box = intersection(findings.map(face.box), Box::of(findings.size));
  const auto pixel = [](float position) { return static_cast<gint>(std::lround(position)); };
  return {pixel(box.x), pixel(box.y), pixel(box.right()) - pixel(box.x), pixel(box.bottom()) - pixel(box.y)};
}

void export_regions(GstBuffer* buffer, const Findings& findings) {
  for (const Face& face : findings.frame->faces) {
    const auto [x, y, width, height] = exported_box(face, findings);
    gst_buffer_add_video_region_of_interest_meta_id(buffer, face_type(), x, y, width, height)->id =
        static_cast<gint>(face.id % G_MAXINT);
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
