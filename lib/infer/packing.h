#pragma once

#include "infer/kernels/convolve.h"
#include "infer/network.h"

namespace facekit {

/// A layer's weights in the order in which a kernel reads them.
std::vector<ChannelBlock> pack_weights(const Layer& layer, const ConvolutionKernel& kernel);

}  // namespace facekit
