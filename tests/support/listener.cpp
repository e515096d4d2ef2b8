#include "support/listener.h"

#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <future>

namespace facekit::test {
namespace {

sockaddr_in loopback(int port) { return {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}}; }

bool readable(int socket, int milliseconds) {
  pollfd wait{socket, POLLIN};
  return poll(&wait, 1, milliseconds) > 0;
}

}  // namespace

Listener::Listener(Handler handler)
    : handler_(std::move(handler)), socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  sockaddr_in address = loopback(0);
  socklen_t size = sizeof address;
  auto* any = reinterpret_cast<sockaddr*>(&address);
  if (bind(socket_, any, size) != 0 || listen(socket_, 16) != 0 || getsockname(socket_, any, &size) != 0) {
    throw std::runtime_error("cannot listen");
  }
  port_ = ntohs(address.sin_port);
  thread_ = std::jthread([this](const std::stop_token& stop) {
    std::list<std::future<void>> connections;
    while (!stop.stop_requested()) {
      std::erase_if(connections, [](const auto& one) {
        return one.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
      });
      if (readable(socket_, 20)) {
        connections.push_back(
            std::async(std::launch::async, [&, client = accept4(socket_, nullptr, nullptr, SOCK_CLOEXEC)] {
              handler_(client, stop);
              close(client);
            }));
      }
    }
  });
}

Listener::~Listener() {
  thread_ = {};
  close(socket_);
}

int connect_to(int port) {
  const int client = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  sockaddr_in address = loopback(port);
  if (connect(client, reinterpret_cast<sockaddr*>(&address), sizeof address) != 0) {
    close(client);
    return -1;
  }
  return client;
}

bool send_all(int socket, std::string_view bytes) {
  return send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL) == std::ssize(bytes);
}

bool receive_some(int socket, std::string& bytes, int milliseconds) {
  if (!readable(socket, milliseconds)) {
    return true;
  }
  std::array<char, 65536> piece;
  const ssize_t count = recv(socket, piece.data(), piece.size(), 0);
  bytes.append(piece.data(), std::max<ssize_t>(count, 0));
  return count > 0;
}

Listener::Handler mjpeg_camera(std::vector<std::string> pictures) {
  return [all = std::move(pictures)](int socket, const std::stop_token& stop) {
    std::string request;
    bool open =
        receive_some(socket, request, 2000) &&
        send_all(
            socket,
            "HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace;boundary=next\r\n\r\n--next\r\n");
    for (std::size_t i = 0; open && !stop.stop_requested(); ++i) {
      open =
          send_all(socket, "Content-Type: image/jpeg\r\n\r\n" + all[i / 10 % all.size()] + "\r\n--next\r\n");
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
    }
  };
}

}  // namespace facekit::test
