#include "gst/base/pixels.h"

#include "base/error.h"

namespace facekit::gst {
namespace {

/// The end of the furthest row, in bytes from the start of the buffer.
gsize bytes_needed(const GstVideoInfo& info, GstBuffer* buffer) {
  const GstVideoMeta* meta = gst_buffer_get_video_meta(buffer);
  if (meta == nullptr) {
    return info.size;
  }
  if (meta->format != info.finfo->format || static_cast<int>(meta->width) < info.width ||
      static_cast<int>(meta->height) < info.height || std::max(meta->width, meta->height) > kMaxSide) {
    throw Error("a buffer's video meta does not agree with its caps");
  }
  gint64 needed = 0;
  for (guint c = 0; c < std::min(info.finfo->n_components, 3U); ++c) {
    const guint plane = info.finfo->plane[c];
    const gint64 rows = GST_VIDEO_FORMAT_INFO_SCALE_HEIGHT(info.finfo, c, static_cast<int>(meta->height));
    const gint64 columns = GST_VIDEO_FORMAT_INFO_SCALE_WIDTH(info.finfo, c, static_cast<int>(meta->width));
    const auto first = static_cast<gint64>(meta->offset[plane]);
    const gint64 last = first + (rows - 1) * meta->stride[plane];
    if (std::min(first, last) < 0) {
      return G_MAXSIZE;
    }
    needed = std::max(needed, std::max(first, last) + (columns - 1) * info.finfo->pixel_stride[c] +
                                  info.finfo->poffset[c] + 1);
  }
  return needed;
}

}  // namespace

GstCaps* video_caps() {
  return gst_caps_from_string(GST_VIDEO_CAPS_MAKE(
      "{ I420, YV12, NV12, NV21, YUY2, UYVY, Y42B, Y444, GRAY8, RGB, BGR, RGBx, BGRx, xRGB, xBGR, "
      "RGBA, BGRA, ARGB, ABGR }"));
}

Pixels::Pixels(const GstVideoInfo& info, GstBuffer* buffer, GstMapFlags access) {
  const gsize size = gst_buffer_get_size(buffer);
  if (const gsize needed = bytes_needed(info, buffer); size < needed) {
    throw Error("a buffer of " + std::to_string(size) + " bytes is smaller than the " +
                std::to_string(needed) + " that its video format needs");
  }
  const auto flags = static_cast<GstMapFlags>(access | static_cast<int>(GST_VIDEO_FRAME_MAP_FLAG_NO_REF));
  if (gst_video_frame_map(&frame_, &info, buffer, flags) == FALSE) {
    throw Error("a buffer's pixels cannot be mapped", Cause::kRead);
  }
}

ImageView Pixels::view() const {
  const GstVideoInfo& info = frame_.info;
  const bool grey = GST_VIDEO_INFO_IS_GRAY(&info);
  const bool rgb = GST_VIDEO_INFO_IS_RGB(&info);
  ImageView view{.colour = rgb ? Colour::kRgb : Colour::kYuv,
                 .limited_range = !rgb && info.colorimetry.range == GST_VIDEO_COLOR_RANGE_16_235,
                 .size = {info.width, info.height}};
  if (grey) {
    view.colour = Colour::kGrey;
  }
  for (int c = 0; c < (grey ? 1 : 3); ++c) {
    view.channels[c] = {GST_VIDEO_FRAME_COMP_DATA(&frame_, c),
                        GST_VIDEO_FRAME_COMP_STRIDE(&frame_, c),
                        GST_VIDEO_FRAME_COMP_PSTRIDE(&frame_, c),
                        {GST_VIDEO_FRAME_COMP_WIDTH(&frame_, c), GST_VIDEO_FRAME_COMP_HEIGHT(&frame_, c)},
                        {1 << info.finfo->w_sub[c], 1 << info.finfo->h_sub[c]}};
  }
  return view;
}

Size stored_size(const GstVideoInfo& info, GstBuffer* buffer) {
  const GstVideoMeta* meta = gst_buffer_get_video_meta(buffer);
  return meta != nullptr ? Size{static_cast<int>(meta->width), static_cast<int>(meta->height)}
                         : Size{info.width, info.height};
}

ImageView restricted(ImageView view, const Box& area) {
  if (area.empty()) {
    throw Error("a buffer's crop meta leaves nothing of it");
  }
  // The cut falls on a whole chroma sample.
  const Size unit = view.channels[view.colour == Colour::kYuv ? 1 : 0].subsampling;
  const int left = static_cast<int>(area.x) / unit.width * unit.width;
  const int top = static_cast<int>(area.y) / unit.height * unit.height;
  for (Channel& channel : std::span(view.channels).first(view.colour == Colour::kGrey ? 1 : 3)) {
    const auto [across, down] = channel.subsampling;
    channel.data = channel.row(top / down) + static_cast<std::ptrdiff_t>(left / across) * channel.step;
    channel.size = {(static_cast<int>(area.right()) - left + across - 1) / across,
                    (static_cast<int>(area.bottom()) - top + down - 1) / down};
  }
  view.to_stored = Affine::shift({static_cast<float>(-left), static_cast<float>(-top)}).after(view.to_stored);
  return view;
}

Affine upright_to_stored(GstVideoOrientationMethod method, Size& size) {
  // By method: where the shown picture's x and y axes point in the stored one.
  constexpr std::array<std::pair<Point, Point>, 8> kAxes{{{{1, 0}, {0, 1}},
                                                          {{0, -1}, {1, 0}},
                                                          {{-1, 0}, {0, -1}},
                                                          {{0, 1}, {-1, 0}},
                                                          {{-1, 0}, {0, 1}},
                                                          {{1, 0}, {0, -1}},
                                                          {{0, 1}, {1, 0}},
                                                          {{0, -1}, {-1, 0}}}};
  const auto [across, down] = kAxes[static_cast<std::size_t>(method) < kAxes.size() ? method : 0];
  if (across.x == 0) {
    std::swap(size.width, size.height);
  }
  const Box turned = Affine{across, down}(Box::of(size));
  return {across, down, {-turned.x, -turned.y}};
}

}  // namespace facekit::gst
