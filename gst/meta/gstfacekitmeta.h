/* Reads the faces that the facekit elements attach to video buffers.
 *
 * Build with `pkg-config --cflags --libs gstreamer-facekit-1.0`. A meta and the strings that it
 * gives are valid while you hold a reference to its buffer. Any thread may read them.
 */
#ifndef GST_FACEKIT_META_H
#define GST_FACEKIT_META_H

#include <gst/gst.h>

G_BEGIN_DECLS

/* NOLINTBEGIN(modernize-*): this header is C */

typedef struct GstFacekitMeta GstFacekitMeta;

/* Positions are pixels of the buffer's visible frame, from its top left corner. */
typedef struct {
  guint64 id;
  gfloat x, y, width, height;
  gfloat score;
  gfloat quality; /* negative if unknown */
  gboolean has_landmarks;
  gfloat landmarks[5][2]; /* image-left eye, image-right eye, nose tip, two mouth corners */
  gboolean has_pose;
  gfloat yaw, pitch, roll; /* degrees */
  guint n_attributes;
  gpointer reserved[GST_PADDING];
} GstFacekitFace;

typedef struct {
  const gchar* name;
  const gchar* label;
  gfloat confidence;
  gboolean has_value;
  gfloat value;
  gpointer reserved[GST_PADDING];
} GstFacekitAttribute;

GType gst_facekit_meta_api_get_type(void);

/* NULL if nobody looked for faces in this buffer. A meta with no faces means that there are none. */
static inline const GstFacekitMeta* gst_buffer_get_facekit_meta(GstBuffer* buffer) {
  return (const GstFacekitMeta*)gst_buffer_get_meta(buffer, gst_facekit_meta_api_get_type());
}

guint gst_facekit_meta_get_n_faces(const GstFacekitMeta* meta);

/* These return FALSE, and leave their last argument alone, if there is no such item. */
gboolean gst_facekit_meta_get_face(const GstFacekitMeta* meta, guint face, GstFacekitFace* out);
gboolean gst_facekit_meta_get_attribute(const GstFacekitMeta* meta, guint face, guint attribute,
                                        GstFacekitAttribute* out);
gboolean gst_facekit_meta_find_attribute(const GstFacekitMeta* meta, guint face, const gchar* name,
                                         GstFacekitAttribute* out);

/* Returns the length of the face's descriptor of that name, or 0 if it has none, and copies up to
 * `capacity` of its values. `values` may be NULL if `capacity` is 0. */
gsize gst_facekit_meta_get_descriptor(const GstFacekitMeta* meta, guint face, const gchar* name,
                                      gfloat* values, gsize capacity);

/* The buffer's faces as the JSON of a frame record, to be freed with g_free(), or NULL if nobody
 * looked. In Python it is GstFacekit.buffer_to_json(). */
gchar* gst_facekit_buffer_to_json(GstBuffer* buffer);

/* NOLINTEND(modernize-*) */

G_END_DECLS

#endif
