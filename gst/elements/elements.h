#pragma once

#include "base/processor.h"

namespace facekit::gst {

extern const ElementInfo kFaceDetect;
extern const ElementInfo kFaceAlign;
extern const ElementInfo kFaceFeatures;
extern const ElementInfo kFaceAttr;
extern const ElementInfo kFaceJsonEnc;
extern const ElementInfo kFaceDraw;
extern const ElementInfo kFaceRedact;
extern const ElementInfo kFaceOnvifEnc;
extern const ElementInfo kFaceMqttSink;
extern const ElementInfo kFaceSidecarSink;
extern const ElementInfo kFaceReplay;
extern const ElementInfo kFaceSnapshot;

bool register_onvif_payloader(GstPlugin* plugin);

}  // namespace facekit::gst
