#pragma once

#include <future>

#include "base/address.h"
#include "gst/camera/inbox.h"

namespace facekit::gst {

/// One attempt to reach a camera, for as long as it lasts. It has a thread and a pipeline of its own, so
/// neither its errors nor a slow stop reach anything else. Its buffers have the camera's own times, if there
/// are any.
class Connection {
 public:
  struct Request {
    CameraAddress address;
    bool sound = false;
    bool udp = false;
  };
  struct Session;

  Connection(int number, const Request& request, const std::shared_ptr<Inbox>& inbox);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  /// It puts nothing more in the inbox. The result is ready once it has hung up.
  std::shared_future<void> abandon();
  /// When the latest piece of video came.
  Steady::time_point heard() const;
  bool has_sound() const;
  /// After a fault: whether the camera will not send over TCP.
  bool refuses_transport() const;
  /// Why nothing has come so far.
  Error silence() const;

  const int id;
  const Steady::time_point started = Steady::now();

 private:
  std::shared_ptr<Session> session_;
  std::shared_future<void> finished_;
};

}  // namespace facekit::gst
