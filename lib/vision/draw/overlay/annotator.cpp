#include "vision/draw/overlay/annotator.h"

#include <algorithm>

#include "vision/draw/overlay/caption.h"

namespace facekit {
namespace {

constexpr std::array<Rgb, 8> kPalette{{{255, 196, 61},
                                       {64, 224, 176},
                                       {92, 190, 255},
                                       {255, 138, 128},
                                       {190, 235, 90},
                                       {205, 165, 255},
                                       {255, 164, 84},
                                       {255, 150, 210}}};
constexpr Rgb kDark{16, 18, 24};
constexpr Rgb kLight{255, 255, 255};

/// On even pixels, so that subsampled colour stays within its lines.
float even(float value) { return 2 * std::round(value / 2); }

Box snapped(const Box& box) {
  return {even(box.x), even(box.y), even(box.right()) - even(box.x), even(box.bottom()) - even(box.y)};
}

/// Below the face, unless above hides much less.
Box place(const Box& face, float width, float height, Size frame, const std::vector<Box>& taken) {
  const Box all = Box::of(frame);
  const float x = even(std::max(0.F, std::min(face.centre().x - width / 2, all.width - width)));
  const auto hidden = [&](const Box& box) {
    float area = 4 * (box.area() - intersection(box, all).area());
    for (const Box& other : taken) {
      area += intersection(box, other).area();
    }
    return area;
  };
  const Box below{x, face.bottom(), width, height};
  const Box above{x, face.y - height, width, height};
  const Box best = hidden(below) > hidden(above) + 0.08F * below.area() ? above : below;
  return {x, even(std::max(0.F, std::min(best.y, all.height - height))), width, height};
}

}  // namespace

void Annotator::draw_marking(const Canvas& canvas, const Marking& marking, const FrameFaces& frame) {
  constexpr std::array<Rgb, 3> kColours{{{255, 255, 255}, {150, 155, 165}, {255, 235, 59}}};  // by kind
  const Rgb colour = kColours.at(marking.kind);
  const Box all = Box::of(frame.size);
  const float side = std::min(all.width, all.height);
  const float width = std::max(2.F, even(side / 400));
  const auto& points = marking.points;
  std::string text = marking.name;
  Point anchor{bounds(points).x, bounds(points).y};
  for (std::size_t i = marking.kind == Marking::kLine ? 1 : 0; i < points.size(); ++i) {
    canvas.line(points[(i + points.size() - 1) % points.size()], points[i], width, colour);
  }
  if (marking.kind == Marking::kLine) {
    const Point along = points[1] - points[0];
    const Point middle = points[0] + along * 0.5F;
    canvas.line(middle, middle + Point{-along.y, along.x} * (side / 30 / std::max(length(along), 1.F)), width,
                colour);  // points in
    text += ": " + std::to_string(marking.inward) + " in, " + std::to_string(marking.outward) + " out";
    anchor = points[0];
  } else if (marking.kind == Marking::kZone) {
    text += ": " + std::to_string(std::ranges::count_if(frame.faces, [&](const Face& face) {
              return polygon_contains(points, face.box.centre());
            }));
  }
  const Plane& mask = lettering_.render(text, static_cast<int>(std::max(12.F, side / 36)), true);
  Box plate = Box::of(mask.size());
  plate.x = even(std::max(0.F, std::min(anchor.x + width, all.width - plate.width)));
  plate.y = even(std::max(0.F, std::min(anchor.y + width, all.height - plate.height)));
  canvas.fill(plate, kDark, 0.75F);
  canvas.stamp(mask, plate, colour);
}

void Annotator::draw_caption(const Canvas& canvas, const Face& face, Rgb colour, bool tracked, Size frame,
                             std::vector<Box>& taken) {
  const float most = std::max(12.F, static_cast<float>(std::min(frame.width, frame.height)) / 30);
  const int font = static_cast<int>(std::clamp(6 + face.box.height / 9, 10.F, most));
  const float pitch = even(1.25F * static_cast<float>(font));
  const auto lines = caption(face, tracked);
  float width = 0;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    width =
        std::max(width, even(Box::of(lettering_.render(lines[i], font, i == 0).size()).width + pitch / 2));
  }
  const Box plate = place(snapped(face.box), width, pitch * static_cast<float>(lines.size()), frame, taken);
  taken.push_back(plate);
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const Box row{plate.x, plate.y + pitch * static_cast<float>(i), width, pitch};
    canvas.fill(row, i == 0 ? colour : kDark, i == 0 ? 1 : 0.75F);
    const Plane& text = lettering_.render(lines[i], font, i == 0);
    const Box size = Box::of(text.size());
    const Box spot = Box::around(row.centre(), size.width, size.height);
    canvas.stamp(text, {std::floor(spot.x), std::floor(spot.y), size.width, size.height},
                 i == 0 ? kDark : kLight);
  }
}

void Annotator::draw(const ImageView& image, const FrameFaces& frame, const AnnotatorSettings& settings) {
  const Canvas canvas(image);
  const auto colour = [&](const Face& face) { return kPalette[face.dwell ? face.id % kPalette.size() : 1]; };
  if (settings.markings && frame.markings) {
    for (const Marking& marking : *frame.markings) {
      draw_marking(canvas, marking, frame);
    }
  }
  std::vector<Box> taken;
  for (const Face& face : frame.faces) {
    const float line = std::max(2.F, even(face.box.height / 70));
    canvas.outline(taken.emplace_back(snapped(face.box)), line, colour(face));
    if (settings.landmarks && face.landmarks) {
      for (const Point point : *face.landmarks) {
        canvas.fill(Box::around(point, line, line), colour(face));
      }
    }
  }
  for (const Face& face : frame.faces) {
    if (settings.labels) {
      draw_caption(canvas, face, colour(face), face.dwell.has_value(), frame.size, taken);
    }
  }
}

}  // namespace facekit
