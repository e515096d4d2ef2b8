#include "base/log.h"

namespace facekit {

constinit thread_local const Log* current_log = nullptr;

}  // namespace facekit
