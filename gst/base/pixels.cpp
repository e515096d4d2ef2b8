#include "gst/base/pixels.h"

namespace facekit::gst {
namespace {

/// In bytes from the start of a pixel. GStreamer 1.22 gives 1 for the 16-bit Cr of P010 and its kin.
guint offset_of(const GstVideoFormatInfo& format, guint component) {
  return format.bits > 8 ? GST_ROUND_UP_2(format.poffset[component]) : format.poffset[component];
}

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
                                  offset_of(*info.finfo, c) + info.finfo->depth[c] / 9 + 1);
  }
  return needed;
}

}  // namespace

GstCaps* video_caps() {
  return gst_caps_from_string(GST_VIDEO_CAPS_MAKE(
      "{ I420, YV12, NV12, NV21, YUY2, UYVY, Y42B, Y444, GRAY8, RGB, BGR, RGBx, BGRx, xRGB, xBGR, "
      "RGBA, BGRA, ARGB, ABGR, I420_10LE, P010_10LE, I422_10LE, Y444_10LE, I420_12LE, P012_LE, P016_LE, "
      "GRAY16_LE, I422_12LE, Y444_12LE, GBR, GBR_10LE, GBR_12LE, NV16, NV24, Y41B, A420 }"));
}

GstCaps* any_video_caps() { return gst_caps_merge(video_caps(), gst_caps_from_string("video/x-raw(ANY)")); }

Error unreadable_video(const GstCaps* offered) {
  constexpr auto kDownloaders = std::to_array<std::pair<const char*, const char*>>(
      {{"memory:GLMemory", "gldownload"},
       {"memory:CUDAMemory", "cudadownload"},
       {"memory:VAMemory", "vapostproc"},
       {"memory:VASurface", "vaapipostproc"},
       {"memory:VulkanImage", "vulkandownload"},
       {"memory:NVMM", "nvvidconv or nvvideoconvert"},
       {"memory:DMABuf", "vapostproc, or glupload ! gldownload,"}});
  const GstCapsFeatures* features = gst_caps_get_features(offered, 0);
  for (const auto& [memory, element] : kDownloaders) {
    if (gst_caps_features_contains(features, memory) != FALSE) {
      return Error(std::string("frames in ") + memory + " cannot be read: put " + element +
                       " upstream of this element",
                   Cause::kPipeline);
    }
  }
  return Error("frames of this format cannot be read: put videoconvert upstream of this element",
               Cause::kPipeline);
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
    view.channels[c] = {
        static_cast<const std::uint8_t*>(frame_.data[info.finfo->plane[c]]) + offset_of(*info.finfo, c),
        GST_VIDEO_FRAME_COMP_STRIDE(&frame_, c),
        GST_VIDEO_FRAME_COMP_PSTRIDE(&frame_, c),
        {GST_VIDEO_FRAME_COMP_WIDTH(&frame_, c), GST_VIDEO_FRAME_COMP_HEIGHT(&frame_, c)},
        {1 << info.finfo->w_sub[c], 1 << info.finfo->h_sub[c]},
        static_cast<int>(info.finfo->depth[c] + info.finfo->shift[c]) - 8};
  }
  gdouble red = 0;
  gdouble blue = 0;
  if (gst_video_color_matrix_get_Kr_Kb(info.colorimetry.matrix, &red, &blue) != FALSE) {
    view.matrix = {static_cast<float>(red), static_cast<float>(blue)};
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
  for (Channel& channel : std::span(view.channels).first(view.components().size())) {
    const auto [across, down] = channel.subsampling;
    channel.data = channel.row(top / down) + static_cast<std::ptrdiff_t>(left / across) * channel.step;
    channel.size = {(static_cast<int>(area.right()) - left + across - 1) / across,
                    (static_cast<int>(area.bottom()) - top + down - 1) / down};
  }
  view.to_stored = Affine::shift({static_cast<float>(-left), static_cast<float>(-top)}).after(view.to_stored);
  return view;
}

}  // namespace facekit::gst
