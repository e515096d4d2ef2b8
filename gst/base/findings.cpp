#include "gst/base/findings.h"

#include <array>

namespace facekit::gst {
namespace {

GstFacekitMeta* cast(GstMeta* meta) { return reinterpret_cast<GstFacekitMeta*>(meta); }

/// A scaler that changes the display's shape may have added borders, and does not say.
bool same_shape(const GstVideoInfo& in, const GstVideoInfo& out) {
  const auto aspect = [](const GstVideoInfo& info) {
    return static_cast<double>(info.width) * info.par_n / info.height / info.par_d;
  };
  return std::abs(aspect(in) / aspect(out) - 1) * std::min(out.width, out.height) < 1;
}

gboolean transform(GstBuffer* target, GstMeta* meta, GstBuffer* source, GQuark type, gpointer data) {
  Findings moved = cast(meta)->findings;
  if (GST_VIDEO_META_TRANSFORM_IS_SCALE(type)) {
    const auto& [in, out] = *static_cast<GstVideoMetaTransform*>(data);
    const Size before{in->width, in->height};
    if (before != moved.size || gst_buffer_get_video_crop_meta(source) != nullptr || !same_shape(*in, *out)) {
      return FALSE;
    }
    moved.size = {out->width, out->height};
    moved.map = Affine::onto(before, Box::of(moved.size)).after(moved.map);
  } else if (!GST_META_TRANSFORM_IS_COPY(type)) {
    return FALSE;
  }
  attach(target, std::move(moved));
  return TRUE;
}

const GstMetaInfo* info() {
  static const GstMetaInfo* const kInfo = gst_meta_register(
      meta_api_type(), "GstFacekitMeta", sizeof(GstFacekitMeta),
      [](GstMeta* meta, gpointer, GstBuffer* buffer) -> gboolean {
        cast(meta)->buffer = buffer;
        std::construct_at(&cast(meta)->findings);
        return TRUE;
      },
      [](GstMeta* meta, GstBuffer*) { std::destroy_at(&cast(meta)->findings); }, transform);
  return kInfo;
}

}  // namespace

GType meta_api_type() {
  static std::array<const gchar*, 4> tags{GST_META_TAG_VIDEO_STR, GST_META_TAG_VIDEO_SIZE_STR,
                                          GST_META_TAG_VIDEO_ORIENTATION_STR, nullptr};
  static const GType kType = gst_meta_api_type_register("GstFacekitMetaAPI", tags.data());
  return kType;
}

Box Findings::visible(GstBuffer* buffer) const {
  const GstVideoCropMeta* crop = gst_buffer_get_video_crop_meta(buffer);
  return crop == nullptr ? Box::of(size)
                         : intersection(Box::of(size),
                                        {static_cast<float>(crop->x), static_cast<float>(crop->y),
                                         static_cast<float>(crop->width), static_cast<float>(crop->height)});
}

Affine Findings::to_visible(GstBuffer* buffer) const {
  const Box area = visible(buffer);
  return Affine::shift({-area.x, -area.y}).after(map);
}

const Findings* findings(GstBuffer* buffer) {
  const GstFacekitMeta* meta = cast(gst_buffer_get_meta(buffer, meta_api_type()));
  return meta != nullptr ? &meta->findings : nullptr;
}

void attach(GstBuffer* buffer, Findings findings) {
  GstMeta* meta = gst_buffer_get_meta(buffer, meta_api_type());
  cast(meta != nullptr ? meta : gst_buffer_add_meta(buffer, info(), nullptr))->findings = std::move(findings);
}

}  // namespace facekit::gst

/// Programs that were built with the header of 0.1 look for this symbol; the header now has it inline.
extern "C" const GstFacekitMeta* gst_buffer_get_facekit_meta(GstBuffer* buffer) {
  return facekit::gst::cast(gst_buffer_get_meta(buffer, facekit::gst::meta_api_type()));
}
