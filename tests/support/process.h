#pragma once

#include <csignal>
#include <functional>

#include "support/files.h"

namespace facekit::test {

/// A program in the background, in a process group of its own, with its output in a file.
class Process {
 public:
  explicit Process(const std::vector<std::string>& arguments);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process() { end(SIGKILL); }

  /// Standard output and error so far.
  std::string output() const { return contents(scratch_ / "output"); }
  void signal(int number) const { kill(-pid_, number); }
  int id() const { return pid_; }
  /// Whether its output comes to hold that text.
  bool says(const std::string& text) const;
  /// Signals the group, as a terminal does, or with 0 only waits. Returns the exit status, or -1.
  int end(int signal);

 private:
  Scratch scratch_;
  int pid_ = 0;
};

/// Bytes that this process has allocated and not freed.
std::int64_t heap_bytes();
std::ptrdiff_t thread_count();

/// Whether `condition` comes true within 40 seconds.
bool eventually(const std::function<bool()>& condition);

/// A port of 127.0.0.1 that nothing listens on just now.
int free_port();

/// The path of a script in pipelines/.
std::string script(const std::string& name);

}  // namespace facekit::test
