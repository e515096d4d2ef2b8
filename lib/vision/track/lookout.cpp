#include "vision/track/lookout.h"

namespace facekit {
namespace {

constexpr Time kLongestWait = std::chrono::milliseconds(750);

}  // namespace

void Lookout::swept(const ImageView& image, float min_size, Time time, bool new_scene) {
  change_.reset();
  backlog_ = change_.changes(image, min_size);
  backlog_.mark(Box::of(image.size), false);
  cleared_ = new_scene ? time - kLongestWait : time;
  if (new_scene) {
    entrances_.clear();
  }
}

void Lookout::note_entrance(const Box& face, Time time) {
  constexpr std::size_t kMostEntrances = 8;
  if (entrances_.size() == kMostEntrances) {
    entrances_.pop_front();
  }
  entrances_.emplace_back(time, face);
}

Lookout::Places Lookout::choose(const ImageView& image, float min_size, std::span<const Box> haunts,
                                Time time) {
  constexpr Time kEntranceKept = std::chrono::seconds(10);
  constexpr int kFewCells = 400;
  constexpr float kReach = 2;  // around a track, in least face heights

  const Grid changes = change_.changes(image, min_size);
  Places places{changes, Grid(image.size, changes.cell())};
  if (backlog_.size() != changes.size() || backlog_.cell() != changes.cell()) {
    backlog_ = places.small;
  }
  places.all.for_each([&](int x, int y) { backlog_.at(x, y) = 1; });
  while (!entrances_.empty() && time - entrances_.front().first > kEntranceKept) {
    entrances_.pop_front();
  }
  if (time - cleared_ >= kLongestWait || backlog_.count() <= kFewCells) {
    std::swap(places.small, backlog_);
    cleared_ = time;
    return places;
  }
  Grid near = places.small;
  const auto add = [&](const Box& box) {
    near.mark(Box::around(box.centre(), box.width + 2 * kReach * min_size, box.height + kReach * min_size));
  };
  std::ranges::for_each(haunts, add);
  std::ranges::for_each(entrances_, add, &std::pair<Time, Box>::second);
  near.for_each([&](int x, int y) { std::swap(places.small.at(x, y), backlog_.at(x, y)); });
  return places;
}

}  // namespace facekit
