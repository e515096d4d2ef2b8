/* Prints the age of each face in a video.
 *
 *   cc ages.c $(pkg-config --cflags --libs gstreamer-facekit-1.0) -o ages && ./ages file:///path/to/video.mp4
 */
#include <gst/facekit/gstfacekitmeta.h>

static void on_frame(GstElement* sink G_GNUC_UNUSED, GstBuffer* buffer, GstPad* pad G_GNUC_UNUSED,
                     gpointer data G_GNUC_UNUSED) {
  const GstFacekitMeta* meta = gst_buffer_get_facekit_meta(buffer);
  GstFacekitFace face;
  GstFacekitAttribute age;
  for (guint i = 0; gst_facekit_meta_get_face(meta, i, &face); i++) {
    if (gst_facekit_meta_find_attribute(meta, i, "age", &age)) {
      g_print("face %" G_GUINT64_FORMAT " looks %s\n", face.id, age.label);
    }
  }
}

int main(int argc, char** argv) {
  gst_init(&argc, &argv);
  GstElement* pipeline = gst_parse_launch(
      "uridecodebin name=source ! videoconvert ! facedetect2 ! facealign ! facefeatures ! faceattr"
      " ! fakesink name=sink signal-handoffs=true",
      NULL);
  GstElement* source = gst_bin_get_by_name(GST_BIN(pipeline), "source");
  GstElement* sink = gst_bin_get_by_name(GST_BIN(pipeline), "sink");
  g_object_set(source, "uri", argv[1], NULL);
  g_signal_connect(sink, "handoff", G_CALLBACK(on_frame), NULL);

  gst_element_set_state(pipeline, GST_STATE_PLAYING);
  GstMessage* end = gst_bus_timed_pop_filtered(GST_ELEMENT_BUS(pipeline), GST_CLOCK_TIME_NONE,
                                               GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
  const int status = GST_MESSAGE_TYPE(end) == GST_MESSAGE_EOS ? 0 : 1;
  gst_element_set_state(pipeline, GST_STATE_NULL);
  gst_message_unref(end);
  gst_object_unref(sink);
  gst_object_unref(source);
  gst_object_unref(pipeline);
  return status;
}
