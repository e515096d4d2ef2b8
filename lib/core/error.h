#pragma once

#include <stdexcept>

namespace facekit {

/// A fault in what the user supplied. The message names the cause and is fit to show as it is.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace facekit
