#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "base/files.h"
#include "base/text.h"
#include "io/recording/clip.h"
#include "records/json.h"
#include "records/json_reader.h"
#include "tools/common/output.h"
#include "tools/live/encoding.h"
#include "tools/live/run.h"
#include "tools/live/signals.h"
#include "tools/site/commands.h"

namespace facekit::cli {
namespace {

namespace fs = std::filesystem;

constexpr Time kLongestAbsence = std::chrono::seconds(3);  ///< between a last sighting and its end

/// What one fragment has of a visit.
struct Part {
  fs::path video;
  std::vector<FrameRecord> frames;  ///< from its first sighting on
  std::optional<Time> first;
  Time last{};
  Time length{};  ///< as far as it was read
  bool starts = false;
};

Part part_in(const fs::path& sidecar, const TrackRecord& end) {
  Part part{fs::path(sidecar).replace_extension(".mp4")};
  if (!exists(part.video)) {
    part.video.replace_extension(".mkv");
  }
  const std::string id = std::to_string(end.visit.id);
  std::ifstream file(sidecar);
  for (std::string line; std::getline(file, line) && !file.eof();) {
    const RecordHead head = read_head(line);
    part.length = std::max(part.length, head.time.value_or(Time{}));
    if (head.run != (end.stamp.run != 0 ? run_name(end.stamp.run) : "")) {
      continue;
    }
    const bool may_name_it =
        line.find("\"id\":" + id + ",") != std::string::npos || line.find("\"id\": ") != std::string::npos;
    if (head.type != "frame") {
      const bool own = may_name_it && read_track(line).first.visit.id == end.visit.id;
      part.starts = part.starts || (own && head.type == "track_start");
      part.first = part.first ? part.first : own && head.type == "track_start" ? head.time : std::nullopt;
      if (own && head.type == "track_end") {
        // Without frame records, it was there from the start and until its end.
        part.last = part.frames.empty() ? head.time.value_or(Time{}) : part.last;
        break;
      }
    } else if (head.time && (may_name_it || !part.frames.empty())) {
      FrameRecord frame = read_frame(line);
      const bool seen = std::ranges::count(frame.faces, end.visit.id, &Face::id) > 0;
      part.last = seen ? *head.time : part.last;
      frame.stamp.running_time = head.time;
      if (seen || !part.frames.empty()) {
        part.frames.push_back(std::move(frame));
      }
    }
  }
  return part;
}

/// Goes back from the file that has the visit's end to the one that has its start, so no clock is relied on.
std::vector<Part> parts_of(const StoredVisit& visit, const TrackRecord& end) {
  std::vector<fs::path> sidecars;
  for (const fs::path& path : fs::directory_iterator(visit.file.parent_path())) {
    if (path.extension() == ".jsonl" && path <= visit.file) {
      sidecars.push_back(path);
    }
  }
  std::ranges::sort(sidecars, std::greater());
  std::vector<Part> parts;
  Time searched{};
  for (const fs::path& sidecar : sidecars) {
    parts.insert(parts.begin(), part_in(sidecar, end));
    // If its start was never written, the search ends where the visit's own length does.
    searched += parts.size() > 1 ? parts.front().length : Time{};
    if (parts.front().starts || searched > end.visit.duration + kLongestAbsence) {
      break;
    }
  }
  const bool sighted = std::ranges::any_of(parts, [](const Part& part) { return !part.frames.empty(); });
  if (!parts.front().starts) {
    while (parts.size() > 1 && parts.front().frames.empty()) {
      parts.erase(parts.begin());
    }
    Part& first = parts.front();
    first.first =
        sighted ? *first.frames[0].stamp.running_time : first.last - end.visit.duration - kLongestAbsence;
  }
  // The end is written seconds after the last sighting, which may be fragments later.
  while (sighted && parts.back().frames.empty()) {
    parts.pop_back();
  }
  return parts;
}

/// A private folder beside the output, which goes with all that is in it.
class Scaffold {
 public:
  explicit Scaffold(const fs::path& output) : folder_(output.parent_path() / ".facekit-XXXXXX") {
    if (mkdtemp(folder_.data()) == nullptr) {
      throw Error::of_system("cannot write " + in_quotes(output.string()), Cause::kWrite);
    }
  }
  Scaffold(const Scaffold&) = delete;
  Scaffold& operator=(const Scaffold&) = delete;
  ~Scaffold() {
    std::error_code stays;
    fs::remove_all(folder_, stays);
  }

  fs::path file(const std::string& name) const { return fs::path(folder_) / name; }

 private:
  std::string folder_;
};

/// The records may be of another stream of the camera, with another shape and other times.
std::string records_for(const std::vector<Part>& parts, const Clip& clip) {
  std::string lines;
  append_json(FrameRecord{{.running_time = Time{}, .size = clip.size}}, "", lines);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    for (const auto& [stamp, faces, open] : parts[i].frames) {
      const Time time = *stamp.running_time + clip.shifts[i];
      if (time <= Time{}) {
        lines.clear();
      }
      append_json(FrameRecord{{.running_time = std::max(time, Time{}), .size = clip.size},
                              placed(faces, Affine::onto(stamp.size, Box::of(clip.size)), clip.size)},
                  "", lines);
    }
  }
  return lines;
}

int redact(const fs::path& video, const fs::path& records, FaceId id, const fs::path& output) {
  Run run("export", gst::parse_pipeline("filesrc location=" + gst::launch_value(video) +
                                        " ! decodebin ! videoconvert ! facereplay tolerance=150 location=" +
                                        gst::launch_value(records) +
                                        " ! faceredact keep=" + std::to_string(id) + encoding_line(output)));
  prepare_encoding(run.pipeline());
  return run.complete() != 0 || run.was_asked_to_end() ? 1 : 0;
}

}  // namespace

int export_visit(const ExportOptions& options) {
  const fs::path output = fs::absolute(options.output);
  require_unused(options.output);
  const auto visit = VisitIndex(options.folder).named(options.visit);
  if (!visit) {
    throw Error("there is no visit " + in_quotes(options.visit) + "; `facekit find` gives each one's `visit`",
                Cause::kNotFound);
  }
  const TrackRecord end = read_track(visit->record).first;
  std::vector<Part> parts = parts_of(*visit, end);
  const auto margin = std::chrono::duration_cast<Time>(std::chrono::duration<double>(options.margin));
  const bool whole = parts.front().starts;
  const auto missing = std::erase_if(parts, [](const Part& part) { return !exists(part.video); });
  if (parts.empty()) {
    throw Error("no video was recorded beside the records of that visit", Cause::kNotFound);
  }
  std::vector<Cut> cuts;
  cuts.reserve(parts.size());
  for (const Part& part : parts) {
    cuts.push_back({part.video, std::max(Time{}, part.first.value_or(Time{}) - margin),
                    &part == &parts.back() ? std::optional(part.last + margin) : std::nullopt});
  }
  hold_signals();
  const Scaffold scaffold(output);
  const std::string ending = lowered(output.extension().string()) == ".mkv" ? ".mkv" : ".mp4";
  const fs::path plain = scaffold.file("cut" + ending);
  const Clip clip = write_clip(cuts, plain, !options.redact);
  const fs::path result = options.redact ? scaffold.file("redacted" + ending) : plain;
  if (options.redact) {
    prepare_process();
    const fs::path records = scaffold.file("faces.jsonl");
    replace_file(records, records_for(parts, clip), {.synced = false});
    if (const int status = redact(plain, records, end.visit.id, result); status != 0) {
      return status;
    }
  }
  if (next_signal({}) != 0) {
    return 1;
  }
  rename(result, output);
  if (missing > 0 || !whole) {
    complain("a part of the visit is no longer there, or was not recorded");
  }
  return 0;
}

}  // namespace facekit::cli
