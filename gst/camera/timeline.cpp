#include "gst/camera/timeline.h"

#include <algorithm>
#include <utility>

#include "base/log.h"

namespace facekit::gst {
namespace {

using namespace std::chrono_literals;

constexpr Time kTick = 1ms;  ///< Matroska tells no closer times apart
constexpr Time kJump = 2s;
constexpr std::size_t kMostReordering = 6;
constexpr Time kWindow = 2s;
constexpr Time kTolerance = 150ms;  ///< of the least delay, before the camera's clock is corrected
constexpr float kCatchingUp = 8;    ///< seconds in which the rest would be made up
constexpr Time kStaleDates = 12s;   ///< after a jump, dates are wrong until the camera's next report

}  // namespace

void Timeline::restart(int reordering) {
  fresh_ = true;
  reordering_ = std::min<std::size_t>(reordering, kMostReordering);
  undecoded_ = {};
}

Time Timeline::presentation_time(Time stamp, Time arrival) {
  const Time pts = stamp + offset_;
  if (std::exchange(fresh_, false)) {
    offset_ = std::max({arrival, end(), dts_ + static_cast<int>(reordering_) * interval_ + kTick}) - stamp;
    window_start_ = arrival;
    least_delay_ = earlier_least_delay_ = dates_doubted_until_ = {};
  } else if (pts < dts_ && pts > earlier_dts_) {
    // The stream did not declare its B-frames.
    reordering_ = std::min(reordering_ + 1, kMostReordering);
  } else if (pts < dts_ - 10 * kTick ||
             (pts - newest_ > arrival - arrival_ + kJump && pts > arrival + kJump)) {
    FACEKIT_LOG("the camera's time jumped by %.3f s", seconds(pts - newest_));
    offset_ = newest_ + interval_ - stamp;
    dates_doubted_until_ = newest_ + kStaleDates;
  }
  return std::max(stamp + offset_, dts_ + kTick);
}

Time Timeline::decoding_time(Time pts) {
  undecoded_.push(pts);
  if (undecoded_.size() <= reordering_) {
    return dts_ =
               std::max(dts_ + kTick,
                        undecoded_.top() - static_cast<int>(reordering_ + 1 - undecoded_.size()) * interval_);
  }
  const Time next = std::max(undecoded_.top(), dts_ + kTick);
  undecoded_.pop();
  earlier_dts_ = dts_;
  return dts_ = next;
}

// The network only ever adds delay, so the least of it shows how the two clocks stand.
void Timeline::follow_clock(Time arrival, Time progress) {
  const Time delay = arrival - newest_;
  if (arrival - window_start_ > kWindow) {
    window_start_ = arrival;
    earlier_least_delay_ = std::exchange(least_delay_, delay);
  }
  least_delay_ = std::min(least_delay_, delay);
  const Time least = std::min(least_delay_, earlier_least_delay_);
  const Time lead = kTolerance + static_cast<int>(2 * reordering_) * interval_;
  const float rate =
      std::clamp(seconds(least - std::clamp(least, -lead, kTolerance)) / kCatchingUp, -0.9F, 1.F);
  const auto correction = std::chrono::duration_cast<Time>(rate * std::min<Time>(progress, 1s));
  offset_ += correction;
  least_delay_ -= correction;
  earlier_least_delay_ -= correction;
}

std::optional<Time> Timeline::date_of(Time pts, std::optional<Time> stated) {
  if (stated && (!date_offset_ || pts > dates_doubted_until_ ||
                 std::chrono::abs(*stated - pts - *date_offset_) < 500ms)) {
    date_offset_ = *stated - pts;
  }
  return date_offset_ ? std::optional(pts + *date_offset_) : std::nullopt;
}

Timeline::Times Timeline::place(Time stamp, Time arrival, std::optional<Time> date) {
  const bool first = fresh_;
  const Time pts = presentation_time(stamp, arrival);
  const Time progress = first ? Time{} : std::max(pts - newest_, Time{});
  if (!first) {
    // The first step counts in full, unless it spans several frames.
    const int weight = std::exchange(guessed_, false) && reordering_ == 0 ? 1 : 8;
    interval_ = std::max(kTick, interval_ + (std::min<Time>(progress, 10s) - interval_) / weight);
  }
  newest_ = std::max(newest_, pts);
  arrival_ = arrival;
  follow_clock(arrival, progress);
  return {pts, decoding_time(pts), date_of(pts, date)};
}

}  // namespace facekit::gst
