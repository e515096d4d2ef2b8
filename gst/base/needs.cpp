#include "gst/base/needs.h"

#include "gst/base/owned.h"

namespace facekit::gst {
namespace {

constexpr const char* kName = "facekit-needs";

/// A query can be serialised into another process, where a pointer would mean nothing. A boxed type
/// with no text form cannot make that trip.
GType needs_type() {
  static const GType kType =
      g_boxed_type_register_static("GstFacekitNeeds", [](gpointer needs) { return needs; }, [](gpointer) {});
  return kType;
}

}  // namespace

void Needs::add(const Needs& more) {
  merge(descriptors, more.descriptors);
  exhaustive = exhaustive || more.exhaustive;
  every_look = every_look || more.every_look;
  posts_tracks = posts_tracks || more.posts_tracks;
}

Needs ask_downstream(GstPad* source) {
  Needs needs;
  const OwnedMini<GstQuery> query(gst_query_new_custom(
      GST_QUERY_CUSTOM, gst_structure_new(kName, "needs", needs_type(), &needs, nullptr)));
  gst_pad_peer_query(source, query.get());
  return needs;
}

bool contribute(GstQuery* query, const Needs& own) {
  const GstStructure* structure =
      GST_QUERY_TYPE(query) == GST_QUERY_CUSTOM ? gst_query_get_structure(query) : nullptr;
  if (structure == nullptr || gst_structure_has_field_typed(structure, "needs", needs_type()) == FALSE) {
    return false;
  }
  static_cast<Needs*>(g_value_get_boxed(gst_structure_get_value(structure, "needs")))->add(own);
  return true;
}

}  // namespace facekit::gst
