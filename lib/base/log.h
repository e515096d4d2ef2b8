#pragma once

#include <source_location>

namespace facekit {

/// Takes the lines in which the stages explain their decisions.
class Log {
 public:
  virtual ~Log() = default;
  virtual void write(const std::source_location& where, const char* format, ...) const
      __attribute__((format(printf, 3, 4))) = 0;
};

/// Where this thread's lines go; null if nobody reads them.
extern constinit thread_local const Log* current_log;

}  // namespace facekit

/// As printf. The arguments are not evaluated unless somebody reads the line.
#define FACEKIT_LOG(...)                                                           \
  do {                                                                             \
    if (::facekit::current_log != nullptr) {                                       \
      ::facekit::current_log->write(std::source_location::current(), __VA_ARGS__); \
    }                                                                              \
  } while (false)
