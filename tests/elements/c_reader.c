/* Shows that the header is C. */
#include "gst/meta/gstfacekitmeta.h"

gfloat mean_age(GstBuffer* buffer) {
  const GstFacekitMeta* meta = gst_buffer_get_facekit_meta(buffer);
  const guint count = gst_facekit_meta_get_n_faces(meta);
  gfloat sum = 0;
  for (guint i = 0; i < count; ++i) {
    GstFacekitAttribute age;
    if (gst_facekit_meta_find_attribute(meta, i, "age", &age) && age.has_value) {
      sum += age.value;
    }
  }
  return count > 0 ? sum / (gfloat)count : 0;
}
