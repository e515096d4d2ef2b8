#pragma once

#include <atomic>

#include "support/listener.h"

namespace facekit::test {

/// The network between a Camera and its clients, with the faults of real ones.
class Cable {
 public:
  explicit Cable(const std::string& camera_uri);

  std::string uri() const;
  /// While it is unplugged nothing passes, and no connection that was open or begun then ever works again.
  void unplug(bool unplugged);
  /// Closes the connections.
  void cut() { ++cuts_; }
  /// Adds to the time of the video from its next frame on.
  void jump(double seconds) { shift_ += static_cast<std::int32_t>(seconds * 90000); }
  /// Later connections go to another camera.
  void lead_to(const std::string& camera_uri);

  std::atomic<double> clock_rate = 1;  ///< of the video's time
  std::atomic<int> frames = 0;         ///< that were passed on whole
  std::atomic<int> connections = 0;

 private:
  void carry(int client, const std::stop_token& stop);

  std::string login_;
  std::atomic<int> camera_port_ = 0;
  std::atomic<bool> unplugged_ = false;
  std::atomic<int> unpluggings_ = 0;
  std::atomic<int> cuts_ = 0;
  std::atomic<std::uint32_t> shift_ = 0;
  Listener listener_;
};

}  // namespace facekit::test
