#pragma once

#include <array>
#include <cstddef>

namespace facekit {

constexpr std::size_t kEltpBins = 139;

/// The bin of a circle of eight trits (-1, 0 or 1). The 115 circles whose steps add up to at most 2
/// have a bin each. The rest share 24: by the eighth of the circle that their bright side faces,
/// and by whether they are mostly dark, even or mostly bright.
int eltp_bin(const std::array<int, 8>& trits);

}  // namespace facekit
