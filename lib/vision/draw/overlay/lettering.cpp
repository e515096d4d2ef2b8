#include "vision/draw/overlay/lettering.h"

#include <pango/pangocairo.h>

#include <algorithm>

#include "base/text.h"

namespace facekit {
namespace {

constexpr std::size_t kRemembered = 1024;
constexpr int kMostCharacters = 48;

void set_text(PangoLayout* layout, const std::string& text, int height, bool bold) {
  const std::shared_ptr<PangoFontDescription> font(pango_font_description_from_string("Sans Condensed"),
                                                   pango_font_description_free);
  pango_font_description_set_weight(font.get(), bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
  pango_font_description_set_absolute_size(font.get(), height * PANGO_SCALE);
  pango_layout_set_font_description(layout, font.get());
  pango_layout_set_width(layout, kMostCharacters * height / 2 * PANGO_SCALE);
  pango_layout_set_text(layout, valid_utf8(text).c_str(), -1);
}

Plane rasterise(PangoLayout* layout) {
  Size size;
  pango_layout_get_pixel_size(layout, &size.width, &size.height);
  size = {std::max(size.width, 1), std::max(size.height, 1)};
  const std::shared_ptr<cairo_surface_t> surface(
      cairo_image_surface_create(CAIRO_FORMAT_A8, size.width, size.height), cairo_surface_destroy);
  const std::shared_ptr<cairo_t> pen(cairo_create(surface.get()), cairo_destroy);
  pango_cairo_show_layout(pen.get(), layout);
  cairo_surface_flush(surface.get());
  const Channel drawn{cairo_image_surface_get_data(surface.get()),
                      cairo_image_surface_get_stride(surface.get())};
  if (drawn.data == nullptr) {
    throw std::bad_alloc();
  }
  Plane mask(size);
  for (int y = 0; y < size.height; ++y) {
    std::copy_n(drawn.row(y), size.width, mask.row(y));
  }
  return mask;
}

}  // namespace

Lettering::Lettering() {
  const std::shared_ptr<PangoFontMap> fonts(pango_cairo_font_map_new(), g_object_unref);
  const std::shared_ptr<PangoContext> context(pango_font_map_create_context(fonts.get()), g_object_unref);
  PangoLayout* layout = pango_layout_new(context.get());
  layout_.reset(layout, g_object_unref);
  pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_END);
  pango_layout_set_single_paragraph_mode(layout, TRUE);
}

const Plane& Lettering::render(const std::string& text, int height, bool bold) {
  const std::tuple key(text, height, bold);
  if (const auto found = rendered_.find(key); found != rendered_.end()) {
    return found->second;
  }
  if (rendered_.size() == kRemembered) {
    rendered_.clear();
  }
  auto* layout = static_cast<PangoLayout*>(layout_.get());
  set_text(layout, text, height, bold);
  return rendered_[key] = rasterise(layout);
}

}  // namespace facekit
