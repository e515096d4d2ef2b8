#include "io/sidecars.h"

#include <algorithm>

#include "io/line_file.h"

namespace facekit {
namespace {

constexpr Time kLongestHold = std::chrono::seconds(30);
constexpr std::size_t kFragmentsRemembered = 16;

}  // namespace

void Sidecars::append(Recent& record) {
  const auto next = std::ranges::upper_bound(fragments_, record.time, {}, &Fragment::start);
  if (fragments_.empty()) {
    return;
  }
  // What comes before the first fragment goes into it, with no times but its `utc`.
  const Fragment& fragment = next == fragments_.begin() ? *next : *std::prev(next);
  const auto offset = append_lines(fragment.path, record.render(fragment.start));
  record.offset = &fragment == &fragments_.back() ? std::optional(offset) : std::nullopt;
}

void Sidecars::write(Time time, Render render) {
  const std::scoped_lock lock(mutex_);
  while (!recent_.empty() && recent_.front().time < time - kLongestHold) {
    recent_.pop_front();
  }
  append(recent_.emplace_back(Recent{time, std::move(render)}));
}

void Sidecars::begin_fragment(const std::filesystem::path& video, Time start) {
  const std::scoped_lock lock(mutex_);
  // Records that came before any video have a file of their own, which may prove needless.
  const bool replaces = !fragments_.empty() && fragments_.back().start >= start;
  std::erase_if(recent_, [&](const Recent& record) { return !fragments_.empty() && record.time < start; });
  const auto misplaced = recent_.empty() ? std::nullopt : recent_.front().offset;
  const std::filesystem::path previous = fragments_.empty() ? "" : fragments_.back().path;
  if (replaces) {
    fragments_.pop_back();
  }
  // An ending that starts with a digit is the fragment's number.
  const bool numbered = video.extension().string().find_first_of("0123456789") == 1;
  fragments_.push_back({numbered ? std::filesystem::path(video) += ".jsonl"
                                 : std::filesystem::path(video).replace_extension(".jsonl"),
                        start});
  std::error_code absent;
  resize_file(fragments_.back().path, 0, absent);
  append_lines(fragments_.back().path, {});
  std::ranges::for_each(recent_, [&](Recent& record) { append(record); });
  if (misplaced && previous != fragments_.back().path) {
    replaces && *misplaced == 0 ? void(remove(previous, absent)) : resize_file(previous, *misplaced, absent);
  }
  if (fragments_.size() > kFragmentsRemembered) {
    fragments_.pop_front();
  }
}

}  // namespace facekit
