#pragma once

#include "gst/base/plain.h"

namespace facekit::gst {

extern const PlainInfo kFaceCameraSrc;
extern const PlainInfo kFaceAnalysis;

}  // namespace facekit::gst
