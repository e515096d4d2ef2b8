#pragma once

#include "gst/base/processor.h"

namespace facekit::gst {

extern const ElementInfo kFaceDetect;
extern const ElementInfo kFaceAlign;
extern const ElementInfo kFaceFeatures;
extern const ElementInfo kFaceAttr;
extern const ElementInfo kFaceJsonEnc;
extern const ElementInfo kFaceRedact;
extern const ElementInfo kFaceWatch;

}  // namespace facekit::gst
