#pragma once

#include <array>
#include <cmath>
#include <span>

// Coordinates are continuous, in pixels: the centre of the top left pixel is (0.5, 0.5).
namespace facekit {

struct Point {
  float x = 0;
  float y = 0;

  bool operator==(const Point&) const = default;
};

inline Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
inline Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
inline Point operator*(Point a, float factor) { return {a.x * factor, a.y * factor}; }
inline float length(Point a) { return std::sqrt(a.x * a.x + a.y * a.y); }

struct Size {
  int width = 0;
  int height = 0;

  bool operator==(const Size&) const = default;
};

struct Box {
  float x = 0;
  float y = 0;
  float width = 0;
  float height = 0;

  static Box of(Size size) { return {0, 0, static_cast<float>(size.width), static_cast<float>(size.height)}; }
  static Box around(Point centre, float width, float height) {
    return {centre.x - width / 2, centre.y - height / 2, width, height};
  }
  float right() const { return x + width; }
  float bottom() const { return y + height; }
  float area() const { return width * height; }
  Point centre() const { return {x + width / 2, y + height / 2}; }
  bool empty() const { return !(width > 0 && height > 0); }
  bool contains(Point p) const { return p.x >= x && p.x < right() && p.y >= y && p.y < bottom(); }
  Box scaled(float factor) const { return around(centre(), width * factor, height * factor); }
  bool operator==(const Box&) const = default;
};

Box intersection(const Box& a, const Box& b);
float iou(const Box& a, const Box& b);
Box bounds(std::span<const Point> points);
bool polygon_contains(std::span<const Point> polygon, Point point);

/// Image-left eye, image-right eye, nose tip, left and right mouth corner.
using Landmarks = std::array<Point, 5>;

/// Maps (x, y) to origin + x * across + y * down.
struct Affine {
  Point across{1, 0};
  Point down{0, 1};
  Point origin;

  static Affine scaling(float x, float y) { return {{x, 0}, {0, y}, {}}; }
  static Affine shift(Point by) { return {{1, 0}, {0, 1}, by}; }
  /// From a picture of `size` onto `box`.
  static Affine onto(Size size, const Box& box);

  Point operator()(Point p) const { return origin + across * p.x + down * p.y; }
  /// The bounds of the mapped box.
  Box operator()(const Box& box) const;
  Landmarks operator()(const Landmarks& points) const;
  /// The map that applies `first`, then this one.
  Affine after(const Affine& first) const;
  Affine inverse() const;
  float determinant() const { return across.x * down.y - across.y * down.x; }
  bool operator==(const Affine&) const = default;
};

}  // namespace facekit
