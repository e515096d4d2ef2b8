#pragma once

#include "records/report/timeline.h"

namespace facekit {

/// The counts of each bucket, as docs/command.md lays them out.
std::string report_csv(const Tally& tally, const ReportSettings& settings);

}  // namespace facekit
