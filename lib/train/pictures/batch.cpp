#include "train/pictures/batch.h"

#include <map>
#include <mutex>

#include "base/error.h"
#include "base/parallel.h"
#include "train/pictures/picture.h"

namespace facekit {
namespace {

void keep_main_face(FrameFaces& frame) {
  const Box all = Box::of(frame.size);
  const auto prominence = [&](const Face& face) {
    return face.score * face.box.height /
           (length(face.box.centre() - all.centre()) + (all.width + all.height) / 8);
  };
  if (frame.faces.size() > 1) {
    frame.faces = {std::ranges::max(frame.faces, {}, prominence)};
  }
}

Outcome analyse_file(const std::filesystem::path& file, StillAnalyser& analyser, Subjects subjects) {
  try {
    const Picture picture(file);
    FrameFaces frame = analyser.find(picture.view());
    if (subjects == Subjects::kMain) {
      keep_main_face(frame);
    }
    analyser.describe(picture.view(), frame);
    return {std::move(frame)};
  } catch (const Error& error) {
    return {{}, error.what()};
  } catch (const std::bad_alloc&) {
    return {{}, "there is not enough memory for it"};
  }
}

}  // namespace

void analyse_files(const std::vector<std::filesystem::path>& files, const StillSettings& settings,
                   Subjects subjects, const std::function<void(std::size_t, Outcome)>& deliver) {
  std::vector<std::optional<StillAnalyser>> analysers(worker_count());
  analysers[0].emplace(settings);  // a bad model is an error even with no files
  std::mutex mutex;                // guards the next two, and `deliver`
  std::map<std::size_t, Outcome> waiting;
  std::size_t next = 0;
  parallel_for(files.size(), [&](std::size_t index, std::size_t worker) {
    auto& analyser = analysers[worker];
    Outcome outcome = analyse_file(files[index], analyser ? *analyser : analyser.emplace(settings), subjects);
    const std::scoped_lock lock(mutex);
    waiting[index] = std::move(outcome);
    while (auto ready = waiting.extract(next)) {
      deliver(next++, std::move(ready.mapped()));
    }
  });
}

}  // namespace facekit
