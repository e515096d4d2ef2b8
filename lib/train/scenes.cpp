#include "train/scenes.h"

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "train/csv.h"
#include "vision/align/eyes.h"

namespace facekit {
namespace {

float position_in_scene(const nlohmann::json& value) {
  if (std::abs(value.get<double>()) > 4 * kMaxSide) {
    throw Error("a coordinate is far outside any picture");
  }
  return value;
}

Scene::Mark read_mark(const nlohmann::json& face) {
  Scene::Mark mark{.ignored = face.value("ignore", false)};
  if (face.contains("box") || !face.contains("landmarks")) {
    const auto& box = face.at("box");
    const auto part = [&](std::size_t index, const char* name) {
      return position_in_scene(box.is_object() ? box.at(name) : box.at(index));
    };
    mark.box = {part(0, "x"), part(1, "y"), part(2, "width"), part(3, "height")};
  }
  for (std::size_t i = 0; i < 5 && face.contains("landmarks"); ++i) {
    const auto& point = face["landmarks"].at(i);
    (mark.landmarks ? *mark.landmarks : mark.landmarks.emplace())[i] = {position_in_scene(point.at(0)),
                                                                        position_in_scene(point.at(1))};
  }
  return mark;
}

/// A record's source is as `facekit images` was given it, and so not relative to the list.
std::filesystem::path file_of(const nlohmann::json& row, const std::filesystem::path& list) {
  return row.contains("source") && !row.contains("file")
             ? std::filesystem::path(row["source"].get<std::string>())
             : list.parent_path() / row.at("file").get<std::string>();
}

}  // namespace

bool Scene::is_background(const Box& box) const {
  return std::ranges::all_of(marks, [&](const Mark& mark) { return iou(mark.box, box) < 0.15F; });
}

std::vector<Scene> read_scene_list(const std::filesystem::path& path) {
  std::vector<Scene> scenes;
  std::string place = in_quotes(path.string());
  try {
    const std::string bytes = read_file(path, std::uintmax_t{1} << 30);
    std::size_t number = 0;
    for (std::string_view rest = bytes; !rest.empty();) {
      place = "line " + std::to_string(++number) + " of " + in_quotes(path.string());
      if (const auto line = trimmed(take_line(rest)); !line.empty()) {
        const auto row = nlohmann::json::parse(line);
        Scene& scene = scenes.emplace_back(Scene{file_of(row, path)});
        for (const auto& face : row.contains("landmarks")
                                    ? std::span(&row, 1)
                                    : std::span(row.at("faces").get_ref<const nlohmann::json::array_t&>())) {
          scene.marks.push_back(read_mark(face));
        }
      }
    }
  } catch (const std::exception& error) {
    throw Error("cannot read " + place + ": " + error.what());
  }
  return scenes;
}

void mark_eyes(Scene& scene, Size window) {
  const Box shape = Box::of(window);
  std::vector<Scene::Mark> eyes;
  for (const Scene::Mark& face : scene.marks) {
    if (face.ignored || !face.landmarks) {
      eyes.push_back({face.box.scaled(0.6F), true});
      continue;
    }
    const float width = kEyeWidth * length((*face.landmarks)[1] - (*face.landmarks)[0]);
    for (const Point eye : std::span(*face.landmarks).first<2>()) {
      eyes.push_back({Box::around(eye, width, width * shape.height / shape.width)});
    }
  }
  scene.marks = std::move(eyes);
}

}  // namespace facekit
