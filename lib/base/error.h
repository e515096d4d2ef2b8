#pragma once

#include <cerrno>
#include <source_location>
#include <stdexcept>
#include <string>

namespace facekit {

/// What an Error is about. The elements make a GError's domain and code of it.
enum class Cause {
  kData,      ///< frames, pictures or records that cannot be used
  kSettings,  ///< a property or an option
  kPipeline,  ///< an element is missing, or in the wrong place
  kNotFound,
  kRead,
  kWrite,
  kNoSpace,
  kNotAuthorised,
};

/// A fault in what the user supplied. The message names the cause and is fit to show as it is.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message, Cause cause = Cause::kData,
                 std::source_location where = std::source_location::current())
      : std::runtime_error(message), cause_(cause), where_(where) {}

  /// Of a system call that failed with `number`. The message is `context`, if any, and the system's words.
  static Error of_system(const std::string& context, Cause otherwise, int number = errno,
                         std::source_location where = std::source_location::current());

  /// The same fault, with `context` before its message.
  Error within(const std::string& context) const { return Error(context + ": " + what(), cause_, where_); }
  Cause cause() const { return cause_; }
  const std::source_location& where() const { return where_; }

 private:
  Cause cause_;
  std::source_location where_;
};

}  // namespace facekit
