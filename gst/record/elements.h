#pragma once

#include "gst/base/plain.h"
#include "gst/base/processor.h"
#include "io/recording/recording.h"

namespace facekit::gst {

extern const ElementInfo kFaceOnvifEnc;
extern const ElementInfo kFaceMqttSink;
extern const ElementInfo kFaceKafkaSink;
extern const PlainInfo kFaceRecordSink;
extern const ElementInfo kFaceSidecarSink;
extern const ElementInfo kFaceReplay;
extern const ElementInfo kFaceSnapshot;

/// What a facerecordsink writes, or is about to.
std::shared_ptr<Recording> recording_of(GstElement* recorder);

bool register_onvif_payloader(GstPlugin* plugin);

}  // namespace facekit::gst
