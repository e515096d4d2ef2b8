#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <filesystem>
#include <functional>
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
    std::string retained_topic;  ///< for MQTT, if it is a state and not a record
  };

  /// What a publisher may have taken and not yet settled.
  static constexpr std::size_t kMostTaken = 500;

  /// At most 64 MiB wait, whatever the number.
  void set_capacity(std::size_t messages);
  /// Keeps what is owed in that file too, and queues what an earlier run left there. After a crash, a
  /// message may go out twice. Call it once, before any `put`.
  void use_spool(const std::filesystem::path& path);
  /// Never waits for the broker. A full queue drops its oldest message.
  void put(Message message);
  /// The message stays owed until it is `delivered`, `refused` or `put_back`.
  std::optional<Message> take();
  void put_back(Message message);
  void delivered();
  void refused(const Error& why);
  /// Notes why nothing can be delivered just now.
  void complain(const Error& fault);
  void set_connected(bool now);

  /// Waits while something is owed, until nothing has gone out for `patience`. Drops what still waits, and
  /// returns the number of messages that are lost, which with a spool is none.
  std::size_t drain(std::chrono::milliseconds patience);
  /// Those since the last call.
  std::vector<Error> take_faults();
  std::optional<Error> latest_fault() const;

  std::atomic<std::uint64_t> published = 0;  ///< acknowledged by the broker
  std::atomic<std::uint64_t> dropped = 0;
  std::atomic<std::uint64_t> waiting = 0;
  std::atomic<std::uint64_t> connected = 0;    ///< 1 or 0
  std::atomic<std::uint64_t> connections = 0;  ///< so far

 private:
  Message pop();
  void enqueue(Message message);
  void note(const Error& fault);
  void write_spool(const std::function<void()>& action);
  /// One message is owed no more.
  void settle();

  mutable std::mutex mutex_;  ///< guards the rest
  std::condition_variable settled_;
  std::deque<Message> queue_;
  std::size_t capacity_ = 1;
  std::size_t bytes_ = 0;
  std::size_t taken_ = 0;
  bool overflowing_ = false;
  std::filesystem::path spool_;
  std::uintmax_t spool_bytes_ = 0;
  std::size_t spooled_ = 0;
  std::deque<std::string> last_taken_;  ///< for when the spool is written anew
  bool spool_whole_ = true;             ///< it has all that is owed
  std::vector<Error> faults_;
  std::optional<Error> latest_fault_;
};

}  // namespace facekit
