// The C functions that read a meta. None of them allocates, so none can throw.
#include <algorithm>

#include "gst/base/findings.h"
#include "gst/meta/gstfacekitmeta.h"

namespace {

using facekit::Box;
using facekit::Face;

/// How the meta's faces lie in the visible frame. Those that a crop hides are not counted.
class Reader {
 public:
  explicit Reader(const GstFacekitMeta& meta)
      : faces_(meta.findings.frame->faces),
        map_(meta.findings.to_visible(meta.buffer)),
        frame_(meta.findings.visible(meta.buffer)),
        cropped_(frame_ != Box::of(meta.findings.size)) {
    frame_.x = frame_.y = 0;
  }

  const facekit::Affine& map() const { return map_; }
  Box box(const Face& face) const { return intersection(map_(face.box), frame_); }
  bool shows(const Face& face) const { return !cropped_ || !box(face).empty(); }
  guint count() const {
    return std::ranges::count_if(faces_, [&](const Face& face) { return shows(face); });
  }
  const Face* find(guint index) const {
    if (!cropped_) {
      return index < faces_.size() ? &faces_[index] : nullptr;
    }
    const auto found =
        std::ranges::find_if(faces_, [&](const Face& face) { return shows(face) && index-- == 0; });
    return found != faces_.end() ? &*found : nullptr;
  }

 private:
  const std::vector<Face>& faces_;
  facekit::Affine map_;
  Box frame_;
  bool cropped_;
};

const Face* find_face(const GstFacekitMeta* meta, guint index) {
  return meta != nullptr ? Reader(*meta).find(index) : nullptr;
}

}  // namespace

GType gst_facekit_meta_api_get_type() { return facekit::gst::meta_api_type(); }

guint gst_facekit_meta_get_n_faces(const GstFacekitMeta* meta) {
  return meta != nullptr ? Reader(*meta).count() : 0;
}

gboolean gst_facekit_meta_get_face(const GstFacekitMeta* meta, guint face, GstFacekitFace* out) {
  const Face* found = find_face(meta, face);
  if (found == nullptr || out == nullptr) {
    return FALSE;
  }
  const Reader reader(*meta);
  const Box box = reader.box(*found);
  *out = {found->id, box.x, box.y, box.width, box.height, found->score, found->quality.value_or(-1)};
  out->n_attributes = found->attributes.size();
  if (found->landmarks) {
    out->has_landmarks = TRUE;
    const auto landmarks = reader.map()(*found->landmarks);
    for (std::size_t i = 0; i < landmarks.size(); ++i) {
      out->landmarks[i][0] = landmarks[i].x;
      out->landmarks[i][1] = landmarks[i].y;
    }
  }
  if (found->pose) {
    out->has_pose = TRUE;
    out->yaw = found->pose->yaw;
    out->pitch = found->pose->pitch;
    out->roll = found->pose->roll;
  }
  return TRUE;
}

gboolean gst_facekit_meta_get_attribute(const GstFacekitMeta* meta, guint face, guint attribute,
                                        GstFacekitAttribute* out) {
  const Face* found = find_face(meta, face);
  if (found == nullptr || attribute >= found->attributes.size() || out == nullptr) {
    return FALSE;
  }
  const facekit::Attribute& item = found->attributes[attribute];
  *out = {item.name.c_str(), item.label.c_str(), item.confidence, item.value ? TRUE : FALSE,
          item.value.value_or(0)};
  return TRUE;
}

gboolean gst_facekit_meta_find_attribute(const GstFacekitMeta* meta, guint face, const gchar* name,
                                         GstFacekitAttribute* out) {
  const Face* found = find_face(meta, face);
  if (found == nullptr || name == nullptr) {
    return FALSE;
  }
  const auto item = std::ranges::find(found->attributes, std::string_view(name), &facekit::Attribute::name);
  return gst_facekit_meta_get_attribute(meta, face, item - found->attributes.begin(), out);
}

gsize gst_facekit_meta_get_descriptor(const GstFacekitMeta* meta, guint face, const gchar* name,
                                      gfloat* values, gsize capacity) {
  const Face* found = find_face(meta, face);
  if (found == nullptr || name == nullptr) {
    return 0;
  }
  const auto feature = std::ranges::find(found->features, std::string_view(name), &facekit::Feature::name);
  if (feature == found->features.end()) {
    return 0;
  }
  const auto copy = [&](const auto& source) {
    std::copy_n(source.begin(), std::min<gsize>(capacity, source.size()), values);
    return source.size();
  };
  return std::visit(copy, (*feature)->values);
}
