#pragma once

#include <gst/gst.h>

#include "base/error.h"

// How our sinks end a stream.
namespace facekit::gst {

/// Posts a sink's error at the end of the stream once the pipeline's other sinks have had theirs, or after
/// half a minute. Applications stop at an error, which would cut a recording short. It returns at once.
void post_last_error(GstElement* sink, const Error& fault);

/// Before a sink that does not preroll posts the end of its stream. A pipeline passes that on only if the
/// last change of state that it posted was to PLAYING, and with no sink to order them, a decoder's thread can
/// post the change to PAUSED later. So this says PLAYING once more, where that can have happened.
void confirm_playing(GstElement* sink);

/// The outermost bin around an element, or the element itself.
GstElement* pipeline_of(GstElement* element);

}  // namespace facekit::gst
