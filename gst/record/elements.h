#pragma once

#include "gst/base/processor.h"

namespace facekit::gst {

extern const ElementInfo kFaceOnvifEnc;
extern const ElementInfo kFaceMqttSink;
extern const ElementInfo kFaceSidecarSink;
extern const ElementInfo kFaceReplay;
extern const ElementInfo kFaceSnapshot;

bool register_onvif_payloader(GstPlugin* plugin);

}  // namespace facekit::gst
