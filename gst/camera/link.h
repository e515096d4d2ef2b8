#pragma once

#include <list>
#include <vector>

#include "gst/camera/connection.h"

namespace facekit::gst {

/// Keeps a connection to a camera, by making new ones.
class Link {
 public:
  Link(Connection::Request request, Steady::duration timeout)
      : request_(std::move(request)), timeout_(timeout) {}
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  ~Link();

  /// Video and sound of the connection that works, and the fault or the end of any. Empty after a moment with
  /// none. `interval` is that of the frames.
  std::optional<Arrival> next(Steady::duration interval);
  /// Only what has come already.
  std::optional<Arrival> next_received();
  /// It connects again at the next call of `next`.
  void hang_up();
  bool has_sound() const { return chosen_ && connections_.front().has_sound(); }

 private:
  /// Returns whether it concerns the caller.
  bool accept(const Arrival& arrival);
  void drop(std::list<Connection>::iterator connection);
  std::optional<Arrival> watch_attempts();

  Connection::Request request_;
  Steady::duration timeout_;
  std::shared_ptr<Inbox> inbox_ = std::make_shared<Inbox>();
  std::list<Connection> connections_;  ///< oldest first
  bool chosen_ = false;                ///< the only one works
  std::vector<std::shared_future<void>> closing_;
  int count_ = 0;
  int reported_ = 0;          ///< the connection whose silence was
  std::uint64_t frames_ = 0;  ///< of the chosen one
  Steady::duration slowness_{};
  Steady::time_point served_;  ///< when the caller last came back from an arrival
  bool busy_ = false;
  Steady::time_point next_attempt_;
  Steady::duration pause_{};
};

}  // namespace facekit::gst
