#pragma once

#include "base/processor.h"

namespace facekit::gst {

extern const ElementInfo kFaceDetect;
extern const ElementInfo kFaceAlign;
extern const ElementInfo kFaceFeatures;
extern const ElementInfo kFaceAttr;
extern const ElementInfo kFaceJsonEnc;
extern const ElementInfo kFaceDraw;

}  // namespace facekit::gst
