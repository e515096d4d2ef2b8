#include "records/json.h"

#include "gst/base/findings.h"
#include "gst/meta/gstfacekitmeta.h"

gchar* gst_facekit_buffer_to_json(GstBuffer* buffer) try {
  using namespace facekit;
  const gst::Findings* findings = buffer != nullptr ? gst::findings(buffer) : nullptr;
  if (findings == nullptr) {
    return nullptr;
  }
  const Box visible = findings->visible(buffer);
  FrameRecord record{{.size = {static_cast<int>(visible.width), static_cast<int>(visible.height)},
                      .run = findings->frame->run}};
  record.faces = placed(findings->frame->faces, findings->to_visible(buffer), record.stamp.size);
  if (GST_BUFFER_PTS_IS_VALID(buffer)) {
    record.stamp.pts = Time(GST_BUFFER_PTS(buffer));
  }
  std::string line;
  append_json(record, {}, line);
  return g_strndup(line.data(), line.size() - 1);
} catch (const std::bad_alloc&) {
  return nullptr;
}
