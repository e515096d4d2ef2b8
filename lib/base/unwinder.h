#pragma once

namespace facekit {

/// Whether a library that is loaded now would unwind with another library than libstdc++ throws with.
/// That is so where a host loaded libstdc++, with libgcc, and then made GStreamer's libunwind global.
bool unwinders_differ() noexcept;

}  // namespace facekit
