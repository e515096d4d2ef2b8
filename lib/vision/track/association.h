#pragma once

#include "vision/track/appearance.h"
#include "vision/track/course.h"
#include "vision/track/motion.h"

// How strongly a face's place and looks say that it is a track's, as logarithms of odds. They add up, and a
// face can be the track's only if the sum is above 0.
namespace facekit {

/// What has passed since the track's face was last seen.
enum class Gap {
  kNone,    ///< it was seen at the last look
  kMissed,  ///< it was looked for in vain, so someone else may have taken its place
  kHidden,  ///< it went behind another head, and is expected out again
  kCut,     ///< the picture changed at a stroke, so the place says little
};

/// Empty for a face that is too far off to be worth comparing.
std::optional<float> motion_odds(const Motion& motion, const Course& course, const Box& face, Time time,
                                 Gap gap);

/// 0 at about `bars.similar`. Less is asked of a track in changing light, and after a gap, more of one that
/// has looked the same all along.
float appearance_odds(float likeness, std::optional<float> constancy, Gap gap, const LikenessBars& bars);

bool is_at_edge(const Box& face, Size frame);

/// Whether the head around one face reaches over a part of another.
bool head_covers(const Box& face, const Box& other);

/// Whether the head and shoulders around one face hide much of another, which is no nearer.
bool head_hides(const Box& face, const Box& other);

/// Whether a face was last seen at an edge of the frame, and on its way out.
bool was_leaving(const Motion& motion, Size frame);

}  // namespace facekit
