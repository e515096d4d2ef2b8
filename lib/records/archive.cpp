#include "records/archive.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace facekit {
namespace {

std::shared_ptr<std::FILE> opened(std::FILE* file) {
  if (file == nullptr) {
    throw Error::of_system("cannot open the records", Cause::kRead);
  }
  return {file, std::fclose};
}

}  // namespace

Archive::Archive() : file_(opened(std::tmpfile())), stream_times_(true) {}

Archive::Archive(const std::filesystem::path& path) {
  truncated_ = !for_each_record(
      path, [&](std::string_view line, std::uint64_t offset) { index(line, offset, std::nullopt); });
  file_ = opened(std::fopen(path.c_str(), "rbe"));
}

void Archive::add(std::string_view lines, Time time) {
  for (const auto& line : split(lines, "\n")) {
    index(line, ftello(file_.get()), time);
    if (std::fputs((line + '\n').c_str(), file_.get()) < 0) {
      throw Error::of_system("cannot keep the records in a temporary file", Cause::kWrite);
    }
  }
}

void Archive::index(std::string_view line, std::uint64_t offset, std::optional<Time> time) {
  const RecordHead head = read_head(line);
  if (head.type.starts_with("track_")) {
    const TrackRecord record = read_track(line).first;
    if (!frames_.empty() && frames_.back().open + 1 == open_sets_.size()) {
      open_sets_.push_back(open_sets_.back());
    }
    std::erase(open_sets_.back(), record.visit.id);
    if (record.type == TrackRecord::kStart) {
      open_sets_.back().push_back(record.visit.id);
    }
    if (open_sets_.back().size() > kMaxTracks) {
      throw Error("more tracks are open than the limit of " + std::to_string(kMaxTracks));
    }
  } else if (time = time ? time : head.time; head.type == "frame" && time) {
    if (!frames_.empty() && *time + std::chrono::seconds(1) < frames_.back().time) {
      throw Error("its time goes back, so the records are of more than one run or source; split them");
    }
    const Entry entry{*time, offset, static_cast<std::uint32_t>(open_sets_.size() - 1)};
    frames_.insert(std::ranges::upper_bound(frames_, entry.time, {}, &Entry::time), entry);
  }
}

std::optional<FrameRecord> Archive::find(Time time, Time tolerance, std::size_t repeat) const {
  const auto near = std::span(std::ranges::lower_bound(frames_, time - tolerance, {}, &Entry::time),
                              std::ranges::upper_bound(frames_, time + tolerance, {}, &Entry::time));
  if (near.empty()) {
    return std::nullopt;
  }
  const Time nearest = std::ranges::min(near, {}, [&](const Entry& candidate) {
                         return std::chrono::abs(candidate.time - time);
                       }).time;
  const auto equal = std::ranges::equal_range(near, nearest, {}, &Entry::time);
  const Entry entry = equal[static_cast<std::ptrdiff_t>(std::min(repeat, equal.size() - 1))];
  char* text = nullptr;
  std::size_t capacity = 0;
  const auto length = fseeko(file_.get(), static_cast<off_t>(entry.offset), SEEK_SET) == 0
                          ? getline(&text, &capacity, file_.get())
                          : -1;
  const std::unique_ptr<char, decltype(&std::free)> line(text, std::free);
  if (length < 0) {
    throw Error::of_system("cannot read the records again", Cause::kRead);
  }
  FrameRecord record = read_frame({text, static_cast<std::size_t>(length)});
  record.open = open_sets_[entry.open];
  for (const Face& face : record.faces) {
    if (face.dwell && std::ranges::count(record.open, face.id) == 0) {
      record.open.push_back(face.id);
    }
  }
  std::ranges::sort(record.open);
  return record;
}

}  // namespace facekit
