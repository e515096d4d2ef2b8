#pragma once

#include <functional>
#include <list>
#include <mutex>
#include <string>
#include <thread>

namespace facekit::test {

/// A TCP server on 127.0.0.1 that gives each connection a thread.
class Listener {
 public:
  /// It returns when the connection is to be closed, or a stop is requested.
  using Handler = std::function<void(int socket, const std::stop_token& stop)>;

  explicit Listener(Handler handler);
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener();

  int port() const { return port_; }

 private:
  Handler handler_;
  int socket_ = -1;
  int port_ = 0;
  std::jthread thread_;
};

/// A socket connected to that port of 127.0.0.1, or -1.
int connect_to(int port);
bool send_all(int socket, std::string_view bytes);
/// Appends what comes within a moment. Returns false once the other side has closed.
bool receive_some(int socket, std::string& bytes, int milliseconds = 10);

/// An HTTP camera that sends the pictures in turn, ten a second and with no length.
Listener::Handler mjpeg_camera(std::vector<std::string> pictures);

}  // namespace facekit::test
