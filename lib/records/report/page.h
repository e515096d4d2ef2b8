#pragma once

#include "records/report/tally.h"

namespace facekit {

/// One HTML page that needs no other file and has no script.
std::string report_page(const Tally& tally, const std::string& title);

}  // namespace facekit
