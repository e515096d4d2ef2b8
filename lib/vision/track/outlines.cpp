#include "vision/track/outlines.h"

#include <algorithm>

#include "base/text.h"

namespace facekit {
namespace {

constexpr std::size_t kMaxOutlines = 64;
constexpr std::size_t kMaxCorners = 256;

std::string title_of(const Marking& marking) {
  return (marking.kind == Marking::kLine ? "line " : "zone ") + in_quotes(marking.name);
}

[[noreturn]] void reject(const Outline& outline, const std::string& fault) {
  const char* form = outline.kind == Marking::kLine
                         ? "; write lines as 'door: 0,60% 100%,60%; ...'"
                         : "; write zones as 'door: 0,0 50%,0 50%,100%; !poster: ...'";
  throw Error(title_of(outline) + " " + fault + form, Cause::kSettings);
}

/// As pixels and as a share of the frame, one of which is zero.
std::pair<float, float> read_coordinate(const Outline& outline, std::string_view text) {
  const bool percent = text.ends_with('%');
  const auto value = parse_number(text.substr(0, text.size() - (percent ? 1 : 0)));
  if (!value || std::abs(*value) > 1e6F) {
    reject(outline, "has " + in_quotes(text) + " where a coordinate belongs");
  }
  return percent ? std::pair(0.F, *value / 100) : std::pair(*value, 0.F);
}

Outline parse_outline(std::string_view text, Marking::Kind kind) {
  const auto colon = text.find_first_of(":=");
  const bool line = kind == Marking::kLine;
  const bool excludes = !line && text.starts_with('!');
  Outline outline{{excludes ? Marking::kExclusion : kind,
                   std::string(trimmed(text.substr(0, colon).substr(excludes ? 1 : 0)))}};
  if (colon == std::string_view::npos || outline.name.empty()) {
    outline.name = text;
    reject(outline, "has no name");
  }
  const auto numbers = split(text.substr(colon + 1), ", \t\r\n()");
  if (line && numbers.size() != 4) {
    reject(outline, "needs two ends, each with an x and a y");
  }
  if (!line && (numbers.size() % 2 != 0 || numbers.size() < 6 || numbers.size() > 2 * kMaxCorners)) {
    reject(outline, "needs 3 to " + std::to_string(kMaxCorners) + " corners, each with an x and a y");
  }
  for (std::size_t i = 0; i < numbers.size(); i += 2) {
    const auto x = read_coordinate(outline, numbers[i]);
    const auto y = read_coordinate(outline, numbers[i + 1]);
    outline.pixels.push_back({x.first, y.first});
    outline.shares.push_back({x.second, y.second});
  }
  const Box pixels = bounds(outline.pixels);
  const Box shares = bounds(outline.shares);
  const bool narrow = pixels.width <= 1 && shares.width == 0;
  const bool flat = pixels.height <= 1 && shares.height == 0;
  if (line ? narrow && flat : narrow || flat) {
    reject(outline, "is at most a pixel across: a share of the frame takes a % sign");
  }
  return outline;
}

}  // namespace

void Outline::fit(const ImageView& image) {
  const Affine from_shares = Affine::onto({1, 1}, Box::of(image.size));
  const Affine from_pixels = Affine::scaling(image.stored_pixel().x, image.stored_pixel().y);
  points.resize(pixels.size());
  std::ranges::transform(pixels, shares, points.begin(),
                         [&](Point pixel, Point share) { return from_pixels(pixel) + from_shares(share); });
}

std::vector<Outline> parse_outlines(std::string_view text, Marking::Kind kind) {
  std::vector<Outline> outlines;
  for (const auto& piece : split(text, ";")) {
    Outline outline = parse_outline(piece, kind);
    if (std::ranges::find(outlines, outline.name, &Outline::name) != outlines.end()) {
      reject(outline, "is named twice");
    }
    if (outlines.size() == kMaxOutlines) {
      reject(outline, "is past the limit of " + std::to_string(kMaxOutlines));
    }
    outlines.push_back(std::move(outline));
  }
  return outlines;
}

std::optional<Error> outside_fault(const Marking& marking, Size frame) {
  const Box area = bounds(marking.points);
  const Box all = Box::of(frame);
  if (area.right() <= 0 || area.bottom() <= 0 || area.x >= all.width || area.y >= all.height) {
    return Error(title_of(marking) + " lies outside the frame, so no face can reach it", Cause::kSettings);
  }
  // The sum of its triangles' sizes, which corners in a wrong order do not cancel.
  float covered = 0;
  for (std::size_t i = 2; i < marking.points.size(); ++i) {
    const Point a = marking.points[i - 1] - marking.points[0];
    const Point b = marking.points[i] - marking.points[0];
    covered += std::abs(a.x * b.y - a.y * b.x) / 2;
  }
  if (marking.kind != Marking::kLine && covered < std::max(area.width, area.height) / 2) {
    return Error(title_of(marking) + " has no area, since its corners lie on one line", Cause::kSettings);
  }
  return std::nullopt;
}

}  // namespace facekit
