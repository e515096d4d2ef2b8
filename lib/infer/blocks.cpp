#include "infer/blocks.h"

#include <cstring>

namespace facekit {

void pack_blocks(const Image& image, std::uint8_t* blocks) {
  const auto& [luma, cb, cr] = image.planes;
  const std::size_t columns = image.size().width / kBlockSide;
  for (int y = 0; y < image.size().height; y += kBlockSide) {
    const std::array wide{luma.row(y), luma.row(y + 1), luma.row(y + 2), luma.row(y + 3)};
    const std::array narrow{cb.row(y / 2), cb.row(y / 2 + 1), cr.row(y / 2), cr.row(y / 2 + 1)};
    for (std::size_t x = 0; x < columns; ++x, blocks += kBlockChannels) {
      for (std::size_t k = 0; k < 4; ++k) {
        std::memcpy(blocks + 4 * k, wide[k] + 4 * x, 4);
        std::memcpy(blocks + 16 + 2 * k, narrow[k] + 2 * x, 2);
      }
    }
  }
}

}  // namespace facekit
