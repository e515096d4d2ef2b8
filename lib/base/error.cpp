#include "base/error.h"

#include <system_error>

namespace facekit {
namespace {

Cause cause_of(int number, Cause otherwise) {
  switch (number) {
    case ENOENT:
      return Cause::kNotFound;
    case ENOSPC:
    case EDQUOT:
      return Cause::kNoSpace;
    case EACCES:
    case EPERM:
      return Cause::kNotAuthorised;
    default:
      return otherwise;
  }
}

}  // namespace

Error Error::of_system(const std::string& context, Cause otherwise, int number, std::source_location where) {
  const Error error(std::generic_category().message(number), cause_of(number, otherwise), where);
  return context.empty() ? error : error.within(context);
}

}  // namespace facekit
