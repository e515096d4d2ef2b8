#include "io/outbox.h"

#include <utility>

#include "base/files.h"
#include "io/line_file.h"
#include "records/json_reader.h"

namespace facekit {
namespace {

constexpr std::size_t kMostBytes = std::size_t{64} << 20;

}  // namespace

void Outbox::set_capacity(std::size_t messages) {
  const std::scoped_lock lock(mutex_);
  capacity_ = messages;
}

Outbox::Message Outbox::pop() {
  Message message = std::move(queue_.front());
  queue_.pop_front();
  bytes_ -= message.text.size();
  return message;
}

void Outbox::note(const Error& fault) {
  constexpr std::size_t kMostUnread = 8;
  if (faults_.size() < kMostUnread) {
    faults_.push_back(fault);
  }
}

void Outbox::write_spool(const std::function<void()>& action) {
  try {
    action();
  } catch (const std::exception& error) {
    if (std::exchange(spool_whole_, false)) {
      note(Error(std::string("records wait in memory alone: ") + error.what(), Cause::kWrite));
    }
  }
}

void Outbox::use_spool(const std::filesystem::path& path) {
  const std::scoped_lock lock(mutex_);
  spool_ = path;
  write_spool([&] {
    for (std::string& line : whole_lines(path)) {
      enqueue({read_head(line).source, std::move(line)});
    }
    spool_bytes_ = append_lines(path, {});
  });
}

void Outbox::put(Message message) {
  const std::scoped_lock lock(mutex_);
  if (!spool_.empty()) {
    write_spool([&] {
      if (spool_bytes_ > 2 * kMostBytes || ++spooled_ > 2 * capacity_) {
        std::string lines;
        for (const std::string& text : last_taken_) {
          lines += text + '\n';
        }
        for (const Message& owed : queue_) {
          lines += owed.text + '\n';
        }
        replace_file(spool_, lines, {.synced = false});
        spooled_ = queue_.size();
      }
      spool_bytes_ = append_lines(spool_, message.text + '\n') + 1;
    });
  }
  enqueue(std::move(message));
}

void Outbox::enqueue(Message message) {
  overflowing_ = overflowing_ && !queue_.empty();
  bytes_ += queue_.emplace_back(std::move(message)).text.size();
  while (queue_.size() > capacity_ || bytes_ > kMostBytes) {
    pop();
    ++dropped;
    if (!std::exchange(overflowing_, true)) {
      note(Error("the broker does not keep up, so the oldest records are dropped", Cause::kWrite));
    }
  }
  waiting = taken_ + queue_.size();
}

std::optional<Outbox::Message> Outbox::take() {
  const std::scoped_lock lock(mutex_);
  if (queue_.empty()) {
    return std::nullopt;
  }
  ++taken_;
  if (!spool_.empty()) {
    last_taken_.push_back(queue_.front().text);
    last_taken_.erase(last_taken_.begin(), last_taken_.end() - static_cast<std::ptrdiff_t>(
                                                                   std::min(last_taken_.size(), kMostTaken)));
  }
  return pop();
}

void Outbox::put_back(Message message) {
  const std::scoped_lock lock(mutex_);
  --taken_;
  bytes_ += queue_.emplace_front(std::move(message)).text.size();
}

void Outbox::settle() {
  waiting = --taken_ + queue_.size();
  if (waiting == 0 && !spool_.empty()) {
    std::error_code absent;
    resize_file(spool_, spool_bytes_ = 0, absent);
    spool_whole_ = !absent;
    spooled_ = 0;
    last_taken_.clear();
  }
  settled_.notify_all();
}

void Outbox::delivered() {
  const std::scoped_lock lock(mutex_);
  ++published;
  settle();
}

void Outbox::set_connected(bool now) {
  if (connected.exchange(now ? 1 : 0) == 0 && now) {
    ++connections;
  }
}

void Outbox::refused(const Error& why) {
  const std::scoped_lock lock(mutex_);
  ++dropped;
  if (!latest_fault_ || std::string_view(latest_fault_->what()) != why.what()) {
    note(why);
  }
  latest_fault_ = why;
  settle();
}

void Outbox::complain(const Error& fault) {
  const std::scoped_lock lock(mutex_);
  note(latest_fault_.emplace(fault));
}

std::size_t Outbox::drain(std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  for (std::size_t owed = taken_ + queue_.size(); owed > 0; owed = taken_ + queue_.size()) {
    if (!settled_.wait_for(lock, patience, [&] { return taken_ + queue_.size() < owed; })) {
      if (!spool_.empty() && spool_whole_) {
        return 0;
      }
      dropped += std::exchange(queue_, {}).size();
      bytes_ = 0;
      return owed;
    }
  }
  return 0;
}

std::vector<Error> Outbox::take_faults() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(faults_, {});
}

std::optional<Error> Outbox::latest_fault() const {
  const std::scoped_lock lock(mutex_);
  return latest_fault_;
}

}  // namespace facekit
