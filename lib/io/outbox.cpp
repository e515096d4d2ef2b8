#include "io/outbox.h"

#include <utility>

namespace facekit {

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

void Outbox::put(Message message) {
  constexpr std::size_t kMostBytes = std::size_t{64} << 20;
  const std::scoped_lock lock(mutex_);
  overflowing_ = overflowing_ && !queue_.empty();
  bytes_ += queue_.emplace_back(std::move(message)).text.size();
  while (queue_.size() > capacity_ || bytes_ > kMostBytes) {
    pop();
    ++dropped;
    if (!std::exchange(overflowing_, true)) {
      note(Error("the broker does not keep up, so the oldest records are dropped", Cause::kWrite));
    }
  }
}

std::optional<Outbox::Message> Outbox::take() {
  const std::scoped_lock lock(mutex_);
  if (queue_.empty()) {
    return std::nullopt;
  }
  ++taken_;
  return pop();
}

void Outbox::put_back(Message message) {
  const std::scoped_lock lock(mutex_);
  --taken_;
  bytes_ += queue_.emplace_front(std::move(message)).text.size();
}

void Outbox::delivered() {
  const std::scoped_lock lock(mutex_);
  --taken_;
  ++published;
  settled_.notify_all();
}

void Outbox::refused(const Error& why) {
  const std::scoped_lock lock(mutex_);
  --taken_;
  ++dropped;
  if (!latest_fault_ || std::string_view(latest_fault_->what()) != why.what()) {
    note(why);
  }
  latest_fault_ = why;
  settled_.notify_all();
}

void Outbox::complain(const Error& fault) {
  const std::scoped_lock lock(mutex_);
  note(latest_fault_.emplace(fault));
}

std::size_t Outbox::drain(std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  for (std::size_t owed = taken_ + queue_.size(); owed > 0; owed = taken_ + queue_.size()) {
    if (!settled_.wait_for(lock, patience, [&] { return taken_ + queue_.size() < owed; })) {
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
