#pragma once

#include "records/record.h"

namespace facekit {

/// One ONVIF metadata document of one frame. `ended` are the ids whose tracks are over.
std::string onvif_document(const FrameRecord& record, const std::vector<FaceId>& ended,
                           const std::string& source);

}  // namespace facekit
