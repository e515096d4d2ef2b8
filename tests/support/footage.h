#pragma once

#include <string>

namespace facekit::test {

/// Pixels a frame.
constexpr int kPanStep = 4;

/// The launch line of up to 100 frames at 25 fps that pan across a part of the Solvay photograph.
std::string panning_video(int frames);
/// That video for a Camera, as `h264` or `h265`, with B-frames.
std::string panning_stream(const std::string& codec, int frames);

}  // namespace facekit::test
