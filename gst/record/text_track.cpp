#include "gst/record/text_track.h"

#include <gst/app/gstappsink.h>

#include <fstream>

#include "base/error.h"
#include "base/text.h"
#include "gst/base/bytes.h"
#include "gst/base/owned.h"

namespace facekit::gst {
namespace {

/// Null for text.
const char* demuxer_for(const std::string& path) {
  std::string start(8, '\0');
  std::ifstream(path).read(start.data(), std::ssize(start));
  if (start.starts_with("\x1a\x45\xdf\xa3")) {
    return "matroskademux";
  }
  return start.ends_with("ftyp") ? "qtdemux" : nullptr;
}

/// matroskademux escapes its text as markup.
std::string unescaped(const std::string& markup) {
  std::string text;
  GMarkupParser parser{};
  parser.text = [](GMarkupParseContext*, const gchar* piece, gsize size, gpointer out, GError**) {
    static_cast<std::string*>(out)->append(piece, size);
  };
  const Owned<GMarkupParseContext, g_markup_parse_context_free> context(
      g_markup_parse_context_new(&parser, {}, &text, nullptr));
  g_markup_parse_context_parse(context.get(), ("<text>" + markup + "</text>").c_str(), -1, nullptr);
  return text;
}

void add_sample(GstSample* sample, Archive& archive) {
  GstBuffer* buffer = gst_sample_get_buffer(sample);
  const std::string text = bytes_in(buffer);
  const gchar* format =
      gst_structure_get_string(gst_caps_get_structure(gst_sample_get_caps(sample), 0), "format");
  const GstClockTime time =
      gst_segment_to_stream_time(gst_sample_get_segment(sample), GST_FORMAT_TIME, GST_BUFFER_PTS(buffer));
  if (GST_CLOCK_TIME_IS_VALID(time)) {
    archive.add(g_strcmp0(format, "pango-markup") == 0 ? unescaped(text) : text, Time(time));
  }
}

void shut_down(GstElement* pipeline) {
  gst_element_set_state(pipeline, GST_STATE_NULL);
  gst_object_unref(pipeline);
}

Archive read_track(const std::string& path, const std::string& demuxer) {
  const std::string description =
      "filesrc name=file ! " + demuxer + " ! text/x-raw ! appsink name=sink sync=false max-buffers=256";
  GstElement* made =
      gst_parse_launch_full(description.c_str(), nullptr, GST_PARSE_FLAG_FATAL_ERRORS, nullptr);
  if (made == nullptr) {
    throw Error(demuxer + " is not installed", Cause::kPipeline);
  }
  const Owned<GstElement, shut_down> pipeline(GST_ELEMENT(gst_object_ref_sink(made)));
  const Owned<GstElement> sink(gst_bin_get_by_name(GST_BIN(made), "sink"));
  g_object_set(Owned<GstElement>(gst_bin_get_by_name(GST_BIN(made), "file")).get(), "location", path.c_str(),
               nullptr);
  gst_element_set_state(made, GST_STATE_PLAYING);
  Archive archive;
  const auto endings = static_cast<GstMessageType>(GST_MESSAGE_ERROR | GST_MESSAGE_EOS);
  while (true) {
    if (const OwnedMini<GstSample> sample{
            gst_app_sink_try_pull_sample(GST_APP_SINK(sink.get()), 10 * GST_MSECOND)}) {
      add_sample(sample.get(), archive);
    } else if (const OwnedMini<GstMessage> end{gst_bus_pop_filtered(GST_ELEMENT_BUS(made), endings)}) {
      return GST_MESSAGE_TYPE(end.get()) == GST_MESSAGE_EOS
                 ? archive
                 : throw Error("it is damaged, or has no text track");
    }
  }
}

}  // namespace

Archive read_archive(const std::string& path) {
  const char* demuxer = demuxer_for(path);
  if (demuxer == nullptr) {
    return Archive(path);
  }
  try {
    return read_track(path, demuxer);
  } catch (const Error& error) {
    throw error.within("cannot read the records in " + in_quotes(path));
  }
}

}  // namespace facekit::gst
