#include "gst/camera/link.h"

#include <algorithm>
#include <utility>

#include "base/log.h"
#include "base/text.h"
#include "base/time.h"

namespace facekit::gst {
namespace {

using namespace std::chrono_literals;

constexpr auto kFirstPause = 100ms;
constexpr auto kLongestPause = 1s;
constexpr auto kLongestPauseAfterRefusal = 30s;  ///< cameras lock a user out after many wrong passwords
constexpr auto kSteady = 5s;                     ///< a connection that lasted this long resets the pause
// An attempt may hang on a camera that has since returned, or wait for one that is slow. So the oldest is
// given long, and a second is renewed beside it.
constexpr auto kSecondAttempt = 1500ms;
constexpr auto kNoAnswer = 6s;
constexpr auto kLongestAttempt = 20s;

}  // namespace

Link::~Link() {
  hang_up();
  const auto deadline = Steady::now() + 1s;
  for (const auto& closed : closing_) {
    closed.wait_until(deadline);
  }
}

void Link::drop(std::list<Connection>::iterator connection) {
  std::erase_if(closing_,
                [](const auto& closed) { return closed.wait_for(0s) == std::future_status::ready; });
  closing_.push_back(connection->abandon());
  connections_.erase(connection);
}

void Link::hang_up() {
  while (!connections_.empty()) {
    drop(connections_.begin());
  }
  chosen_ = false;
}

bool Link::accept(const Arrival& arrival) {
  const auto from = std::ranges::find(connections_, arrival.connection, &Connection::id);
  if (from == connections_.end()) {
    return false;
  }
  if (arrival.kind == Arrival::kVideo && !std::exchange(chosen_, true)) {
    frames_ = 0;
    while (connections_.size() > 1) {
      drop(from == connections_.begin() ? std::next(from) : connections_.begin());
    }
  }
  if (arrival.sample) {
    frames_ += arrival.kind == Arrival::kVideo ? 1 : 0;
    return chosen_;
  }
  const bool spare = from != connections_.begin();  // a camera may allow one session alone
  const bool other_transport = from->refuses_transport();
  const bool refused = arrival.fault && arrival.fault->cause() == Cause::kNotAuthorised;
  pause_ = chosen_ && arrival.time - from->started > kSteady
               ? kFirstPause
               : std::clamp<Steady::duration>(2 * pause_, kFirstPause,
                                              refused ? kLongestPauseAfterRefusal : kLongestPause);
  next_attempt_ = Steady::now() + pause_;
  drop(from);
  chosen_ = false;
  request_.udp = request_.udp != other_transport;
  return !spare && !(other_transport && request_.udp);
}

std::optional<Arrival> Link::watch_attempts() {
  const auto now = Steady::now();
  std::optional<Arrival> silence;
  if (!connections_.empty() && now - connections_.back().started > kSecondAttempt &&
      connections_.size() > 1) {
    drop(std::prev(connections_.end()));
  }
  if (!connections_.empty() && now - connections_.front().started > kNoAnswer &&
      std::exchange(reported_, connections_.front().id) != connections_.front().id) {
    silence = {0, Arrival::kFault, nullptr, connections_.front().silence()};
  }
  if (!connections_.empty() && now - connections_.front().started > kLongestAttempt) {
    drop(connections_.begin());
  }
  if (now >= next_attempt_ && (connections_.empty() || now - connections_.back().started > kSecondAttempt)) {
    FACEKIT_LOG("connecting to %s:%d", request_.address.host.c_str(), request_.address.port);
    connections_.emplace_back(++count_, request_, inbox_);
  }
  return silence;
}

std::optional<Arrival> Link::next_received() {
  for (auto arrival = inbox_->take(0s); arrival; arrival = inbox_->take(0s)) {
    if (accept(*arrival)) {
      return arrival;
    }
  }
  return std::nullopt;
}

std::optional<Arrival> Link::next(Steady::duration interval) {
  // While the caller was held up downstream, a full inbox may have held up the camera.
  served_ = std::exchange(busy_, false) ? Steady::now() : served_;
  if (auto silence = chosen_ ? std::nullopt : watch_attempts()) {
    return silence;
  }
  auto arrival = inbox_->take(50ms);
  if (arrival && accept(*arrival) && arrival->kind != Arrival::kSound) {
    busy_ = true;
    return arrival;
  }
  const Steady::duration patience = std::max({timeout_, 4 * interval, frames_ < 4 ? slowness_ : 0s});
  if (chosen_ && Steady::now() - std::max(connections_.front().heard(), served_) > patience) {
    // A camera that gave one frame may be a slow one.
    slowness_ = frames_ == 1 ? std::min<Steady::duration>(2 * patience, kLongestAttempt) : slowness_;
    hang_up();
    return Arrival{
        0, Arrival::kFault, nullptr,
        Error("the camera has sent no video for " + fixed(seconds(patience), 0) + " s", Cause::kRead)};
  }
  const bool sound = arrival && arrival->kind == Arrival::kSound && chosen_ &&
                     arrival->connection == connections_.front().id;
  return sound ? std::move(arrival) : std::nullopt;
}

}  // namespace facekit::gst
