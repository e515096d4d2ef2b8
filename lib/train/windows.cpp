#include "train/windows.h"

#include "base/error.h"
#include "base/image/resample.h"
#include "base/parallel.h"

namespace facekit {
namespace {

constexpr std::size_t kMostObjectWindows = 80000;
constexpr std::size_t kMostScenesAStage = 4500;

/// A large object is listed up to three times, since crowds bring far more small ones.
std::vector<std::pair<const Scene*, Box>> learnable_objects(const std::vector<Scene>& scenes,
                                                            const Cascade& model) {
  std::vector<std::pair<const Scene*, Box>> objects;
  std::size_t count = 0;
  const bool any_landmarks = std::ranges::any_of(scenes, [](const Scene& scene) {
    return std::ranges::any_of(scene.marks,
                               [](const Scene::Mark& mark) { return mark.landmarks.has_value(); });
  });
  for (std::size_t i = 0; i < scenes.size(); ++i) {
    for (const Scene::Mark& mark : scenes[i].marks) {
      // Profiles, which are narrow, and faces too unclear for landmarks would blur what the tables learn.
      if (!held_out(i) && !mark.ignored && (mark.landmarks || !any_landmarks) &&
          mark.box.height >= 0.9F * model.least_height() && mark.box.width > 0.65F * mark.box.height) {
        const auto copies =
            static_cast<std::size_t>(std::clamp(mark.box.height / model.least_height() / 2, 1.F, 3.F));
        objects.insert(objects.end(), copies, {&scenes[i], mark.box});
        ++count;
      }
    }
  }
  if (count < 10) {
    throw Error("a detector needs at least 10 marked objects of " + std::to_string(model.window.height) +
                " pixels or more");
  }
  return objects;
}

/// At most `quota` of them, by reservoir.
Windows background_in(const Scene& scene, const Cascade& model, std::size_t quota, std::minstd_rand chance) {
  std::vector kept(quota, Windows(model.window));
  std::size_t seen = 0;
  const float passed = model.stages.empty() ? 0 : model.stages.back().threshold;
  model.scan(scene.grey, model.least_height() * std::uniform_real_distribution(1.F, 1.17F)(chance), kMaxSide,
             [&](const Cascade::Hit& hit, const std::uint8_t* first, std::size_t stride) {
               const std::size_t slot = seen < quota ? seen : chance() % (seen + 1);
               if (slot < quota && !scene.is_background(hit.box)) {
                 return;
               }
               if (++seen; slot < quota) {
                 (kept[slot] = Windows(model.window)).add(first, stride, hit.margin + passed);
               }
             });
  Windows all(model.window);
  for (const Windows& window : std::span(kept).first(std::min(seen, quota))) {
    all.add(window, 0);
  }
  return all;
}

}  // namespace

void Windows::add(const std::uint8_t* first, std::size_t stride, float sum) {
  for (int y = 0; y < size_.height; ++y) {
    pixels_.insert(pixels_.end(), first + y * stride, first + y * stride + size_.width);
  }
  sums.push_back(sum);
}

void Windows::add(const Windows& others, std::size_t index) {
  add(&others.pixels_[index * area()], size_.width, others.sums[index]);
}

Windows Windows::pick(const Rows& rows) const {
  Windows picked(size_);
  std::ranges::for_each(rows, [&](std::size_t row) { picked.add(*this, row); });
  return picked;
}

// The coder sees a few windows at a time, one below the other, as a picture.
std::vector<std::uint16_t> Windows::codes(const Cascade& model, const Rows& features) const {
  constexpr std::size_t kFew = 64;
  std::vector<std::uint16_t> all(features.size() * count());
  parallel_for((count() + kFew - 1) / kFew, [&](std::size_t block, std::size_t) {
    const std::size_t first = block * kFew;
    std::vector<std::uint32_t> places(std::min(kFew, count() - first));
    std::ranges::generate(places, [&, i = std::size_t{0}]() mutable { return area() * i++; });
    Plane column({size_.width, static_cast<int>(places.size()) * size_.height});
    std::copy_n(&pixels_[first * area()], column.count(), column.row(0));
    const auto coder = model.make_coder();
    coder->read(column);
    const Matrix part = coder->codes(features, places);
    for (std::size_t k = 0; k < part.rows; ++k) {
      std::ranges::copy(part[k], &all[k * count() + first]);
    }
  });
  return all;
}

Windows object_windows(const std::vector<Scene>& scenes, const Cascade& model, std::mt19937& random) {
  const auto objects = learnable_objects(scenes, model);
  const auto within = [&](float reach) { return std::uniform_real_distribution(-reach, reach)(random); };
  const Box shape = Box::of(model.window);
  Windows windows(model.window);
  Image patch(model.window);
  const std::size_t count = std::min(kMostObjectWindows, 20 * objects.size());
  for (std::size_t i = 0; i < count; ++i) {
    const auto& [scene, box] = objects[i * objects.size() / count];
    const float pixel =
        std::sqrt(box.area() / shape.area()) * Cascade::kWindowMargin * std::exp(within(0.07F));
    const float angle = i % 3 == 0 ? within(0.17F) : 0;
    const Point down = Point{-std::sin(angle), std::cos(angle)} * pixel;
    const Affine turn{Point{down.y, -down.x} * (random() % 2 == 0 ? 1.F : -1.F), down, box.centre()};
    resample(scene->view(), turn.after(Affine::shift(Point{within(0.7F), within(0.7F)} - shape.centre())),
             patch);
    windows.add(patch.planes[0].row(0), model.window.width, 0);
  }
  return windows;
}

void add_background(const std::vector<Scene>& scenes, const Cascade& model, std::size_t wanted,
                    std::mt19937& random, Windows& windows) {
  constexpr std::size_t kBatch = 64;
  Rows order = first_rows(scenes.size());
  std::erase_if(order, held_out);
  std::ranges::shuffle(order, random);
  order.resize(std::min(order.size(), kMostScenesAStage));
  const std::size_t quota = std::max<std::size_t>(120, 2 * wanted / order.size());
  const auto seed = random();
  for (std::size_t first = 0; first < order.size() && windows.count() < wanted; first += kBatch) {
    std::vector parts(std::min(kBatch, order.size() - first), Windows(model.window));
    parallel_for(parts.size(), [&](std::size_t i, std::size_t) {
      parts[i] = background_in(scenes[order[first + i]], model, quota, std::minstd_rand(seed + first + i));
    });
    for (const Windows& part : parts) {
      for (std::size_t i = 0; i < part.count(); ++i) {
        windows.add(part, i);
      }
    }
  }
}

}  // namespace facekit
