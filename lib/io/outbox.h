#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <vector>

#include "base/error.h"

namespace facekit {

/// The bounded queue between the video and a publisher's thread. Any thread may call it.
class Outbox {
 public:
  struct Message {
    std::string key;  ///< the record's source
    std::string text;
  };

  /// At most 64 MiB wait, whatever the number.
  void set_capacity(std::size_t messages);
  /// Never waits. A full queue drops its oldest message.
  void put(Message message);
  /// The message stays owed until it is `delivered`, `refused` or `put_back`.
  std::optional<Message> take();
  void put_back(Message message);
  void delivered();
  void refused(const Error& why);
  /// Notes why nothing can be delivered just now.
  void complain(const Error& fault);

  /// Waits while something is owed, until nothing has gone out for `patience`. Drops what still waits, and
  /// returns the number of messages that were owed.
  std::size_t drain(std::chrono::milliseconds patience);
  /// Those since the last call.
  std::vector<Error> take_faults();
  std::optional<Error> latest_fault() const;

  std::atomic<std::uint64_t> published = 0;  ///< acknowledged by the broker
  std::atomic<std::uint64_t> dropped = 0;

 private:
  Message pop();
  void note(const Error& fault);

  mutable std::mutex mutex_;  ///< guards the rest
  std::condition_variable settled_;
  std::deque<Message> queue_;
  std::size_t capacity_ = 1;
  std::size_t bytes_ = 0;
  std::size_t taken_ = 0;
  bool overflowing_ = false;
  std::vector<Error> faults_;
  std::optional<Error> latest_fault_;
};

}  // namespace facekit
