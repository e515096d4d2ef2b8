#pragma once

#include "tools/site/plan.h"

namespace facekit::cli {

/// Reads and checks a site's TOML, and makes its folder the current one. The Error starts with FILE:LINE.
SitePlan read_site_file(const std::filesystem::path& path);

}  // namespace facekit::cli
