#pragma once

#include "gst/base/processor.h"

namespace facekit::gst {

extern const ElementInfo kFaceDraw;

}  // namespace facekit::gst
