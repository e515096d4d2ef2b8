#pragma once

#include "records/report/timeline.h"

namespace facekit {

/// One HTML page that needs no other file and has no script.
std::string report_page(const Tally& tally, const ReportSettings& settings);

}  // namespace facekit
