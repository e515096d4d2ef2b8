#include "io/sidecars.h"

#include <algorithm>
#include <fstream>

#include "base/error.h"
#include "base/text.h"

namespace facekit {
namespace {

constexpr Time kLongestHold = std::chrono::seconds(30);
constexpr std::size_t kFragmentsRemembered = 16;

void write_text(const std::filesystem::path& path, const std::string& text, std::ios::openmode mode) {
  if (!(std::ofstream(path, mode) << text << std::flush)) {
    throw Error::of_system("cannot write " + in_quotes(path.string()), Cause::kWrite);
  }
}

}  // namespace

void Sidecars::append(Recent& record) {
  const auto next = std::ranges::upper_bound(fragments_, record.time, {}, &Fragment::start);
  if (next != fragments_.begin()) {
    const Fragment& fragment = *std::prev(next);
    std::error_code removed;
    const auto size = file_size(fragment.path, removed);
    record.offset = next == fragments_.end() && !removed ? std::optional(size) : std::nullopt;
    write_text(fragment.path, record.render(fragment.start), std::ios::app);
  }
}

void Sidecars::write(Time time, std::function<std::string(Time)> render) {
  const std::scoped_lock lock(mutex_);
  while (!recent_.empty() && recent_.front().time < time - kLongestHold) {
    recent_.pop_front();
  }
  append(recent_.emplace_back(Recent{time, std::move(render)}));
}

void Sidecars::begin_fragment(const std::filesystem::path& video, Time start) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(recent_, [&](const Recent& record) { return record.time < start; });
  const auto misplaced = recent_.empty() ? std::nullopt : recent_.front().offset;
  // An ending that starts with a digit is the fragment's number.
  const bool numbered = video.extension().string().find_first_of("0123456789") == 1;
  fragments_.push_back({numbered ? std::filesystem::path(video) += ".jsonl"
                                 : std::filesystem::path(video).replace_extension(".jsonl"),
                        start});
  write_text(fragments_.back().path, {}, std::ios::trunc);
  std::ranges::for_each(recent_, [&](Recent& record) { append(record); });
  if (misplaced) {
    resize_file(fragments_[fragments_.size() - 2].path, *misplaced);
  }
  if (fragments_.size() > kFragmentsRemembered) {
    fragments_.pop_front();
  }
}

}  // namespace facekit
