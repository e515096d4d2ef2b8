#include "support/cable.h"

#include <netinet/in.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <optional>
#include <span>
#include <utility>

namespace facekit::test {
namespace {

/// Of the interleaved packet that the bytes start with, or of the text before the next; 0 if it is not all
/// there.
std::size_t piece_length(std::string_view bytes) {
  if (!bytes.starts_with('$')) {
    return std::min(bytes.find('$'), bytes.size());
  }
  const std::size_t length =
      bytes.size() < 4 ? 4
                       : 4 + 256U * static_cast<std::uint8_t>(bytes[2]) + static_cast<std::uint8_t>(bytes[3]);
  return length <= bytes.size() ? length : 0;
}

/// A clip announces its length, which a camera does not.
void make_endless(std::span<char> text) {
  constexpr std::string_view kRange = "npt=0-";
  for (auto found = std::ranges::search(text, kRange); !found.empty();
       found = std::ranges::search(found.end(), text.end(), kRange.begin(), kRange.end())) {
    std::fill(found.end(), std::find(found.end(), text.end(), '\r'), ' ');
  }
}

}  // namespace

Cable::Cable(const std::string& camera_uri)
    : login_(camera_uri.substr(0, camera_uri.find("127.0.0.1"))),
      listener_([this](int client, const std::stop_token& stop) { carry(client, stop); }) {
  lead_to(camera_uri);
}

std::string Cable::uri() const {
  return login_ + "127.0.0.1:" + std::to_string(listener_.port()) + "/camera";
}

void Cable::lead_to(const std::string& camera_uri) {
  camera_port_ = std::stoi(camera_uri.substr(camera_uri.rfind(':') + 1));
}

void Cable::unplug(bool unplugged) {
  unpluggings_ += unplugged ? 1 : 0;
  unplugged_ = unplugged;
}

void Cable::carry(int client, const std::stop_token& stop) {
  ++connections;
  const int cuts = cuts_;
  const int unpluggings = unplugged_ ? -1 : unpluggings_.load();
  const int camera = connect_to(camera_port_);
  std::string up;
  std::string down;
  std::optional<std::uint32_t> first;
  const std::uint32_t earlier_shift = shift_;
  std::uint32_t shift = 0;
  bool open = camera >= 0;
  while (open && !stop.stop_requested() && cuts_ == cuts && unpluggings_ == unpluggings) {
    open =
        receive_some(client, up, 0) && send_all(camera, std::exchange(up, {})) && receive_some(camera, down);
    for (std::size_t length = piece_length(down); open && length > 0; length = piece_length(down)) {
      const bool video = down.starts_with(std::string_view("$\0", 2));
      const bool ends_frame = video && (down[5] & 0x80) != 0;
      if (std::uint32_t time = 0; video) {
        std::memcpy(&time, &down[8], 4);
        first = first.value_or(ntohl(time));
        const auto elapsed = static_cast<std::int32_t>(ntohl(time) - *first);
        time = htonl(*first + shift + static_cast<std::int32_t>(elapsed * clock_rate));
        std::memcpy(&down[8], &time, 4);
      }
      if (!down.starts_with('$')) {
        make_endless(std::span(down).first(length));
      }
      open = send_all(client, std::string_view(down).substr(0, length));
      frames += open && ends_frame ? 1 : 0;
      shift = ends_frame ? shift_ - earlier_shift : shift;
      down.erase(0, length);
    }
  }
  close(camera);
  while (open && !stop.stop_requested() && cuts_ == cuts) {
    open = receive_some(client, up, 50);
  }
}

}  // namespace facekit::test
