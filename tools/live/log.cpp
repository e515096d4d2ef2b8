#include "tools/live/log.h"

#include <algorithm>
#include <cstdio>

#include "gst/base/pipelines.h"
#include "records/record.h"

namespace facekit::cli {

void log(const std::string& camera, const char* level, const std::string& text) {
  std::string line = iso_time(std::chrono::system_clock::now()) + " " + without_credentials(camera) + ": " +
                     level + ": " + without_credentials_in(text);
  std::ranges::replace_if(line, [](char letter) { return g_ascii_iscntrl(letter); }, ' ');
  std::fprintf(stderr, "%s\n", line.c_str());
}

void log(const std::string& camera, GstMessage* message) {
  const GstMessageType type = GST_MESSAGE_TYPE(message);
  if (type == GST_MESSAGE_ERROR || type == GST_MESSAGE_WARNING || type == GST_MESSAGE_INFO) {
    log(camera, gst_message_type_get_name(type),
        std::string(GST_MESSAGE_SRC_NAME(message)) + ": " + gst::fault_in(message).what());
  }
}

}  // namespace facekit::cli
