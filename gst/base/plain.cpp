#include "gst/base/plain.h"

namespace facekit::gst {
namespace {

struct PlainType {
  bool is_sink() const { return info.pads[0].direction == GST_PAD_SINK; }

  const PlainInfo& info;
  PropertyTable properties;
  GstDebugCategory* category;
};

struct PlainInstance {
  GstElement element;
  Plain* plain;
};

struct PlainClass {
  GstElementClass element;
  const PlainType* type;
};

const PlainType& type_of(void* element) {
  return *reinterpret_cast<PlainClass*>(G_OBJECT_GET_CLASS(element))->type;
}

GstElementClass* element_class() {
  return static_cast<GstElementClass*>(g_type_class_peek(GST_TYPE_ELEMENT));
}

/// No query or event passes from one pad to another.
gboolean answer_query(GstPad* pad, GstObject* element, GstQuery* query) {
  if (GST_QUERY_TYPE(query) == GST_QUERY_LATENCY && GST_PAD_IS_SRC(pad)) {
    gst_query_set_latency(query, TRUE, plain_of(element).latency().count(), GST_CLOCK_TIME_NONE);
    return TRUE;
  }
  const bool about_caps =
      GST_QUERY_TYPE(query) == GST_QUERY_CAPS || GST_QUERY_TYPE(query) == GST_QUERY_ACCEPT_CAPS;
  return about_caps && gst_pad_query_default(pad, element, query) != FALSE;
}

GstPad* add_pad(GstElement* element, GstPadTemplate* model) {
  GstPad* pad = gst_pad_new_from_template(model, model->name_template);
  gst_pad_set_query_function(pad, answer_query);
  if (GST_PAD_IS_SRC(pad)) {
    gst_pad_use_fixed_caps(pad);
    gst_pad_set_event_function(pad, [](GstPad*, GstObject*, GstEvent* event) -> gboolean {
      return GST_EVENT_TYPE(OwnedMini<GstEvent>(event).get()) != GST_EVENT_SEEK;
    });
  } else {
    gst_pad_set_event_function(pad, [](GstPad* own, GstObject* self, GstEvent* event) -> gboolean {
      Plain& plain = plain_of(self);
      return plain.host.guarded([&] { plain.take_event(own, OwnedMini<GstEvent>(event)); });
    });
    gst_pad_set_chain_function(pad, [](GstPad* own, GstObject* self, GstBuffer* buffer) {
      Plain& plain = plain_of(self);
      GstFlowReturn flow = GST_FLOW_ERROR;
      plain.host.guarded([&] { flow = plain.take_buffer(own, OwnedMini<GstBuffer>(buffer)); });
      return flow;
    });
  }
  return gst_element_add_pad(element, pad) != FALSE ? pad : nullptr;
}

GstStateChangeReturn change_plain_state(GstElement* self, GstStateChange change) {
  Plain& plain = plain_of(self);
  const bool starts = change == GST_STATE_CHANGE_READY_TO_PAUSED;
  const bool pauses = change == GST_STATE_CHANGE_PLAYING_TO_PAUSED;
  if (change == GST_STATE_CHANGE_PAUSED_TO_READY) {
    plain.unblock();
  }
  const GstStateChangeReturn result = element_class()->change_state(self, change);
  const bool done = plain.host.guarded([&] {
    if (starts) {
      plain.ended = false;
      plain.start();
    } else if (change == GST_STATE_CHANGE_PAUSED_TO_READY) {
      plain.stop();
    } else if (pauses || change == GST_STATE_CHANGE_PAUSED_TO_PLAYING) {
      plain.set_playing(!pauses);
    }
  });
  if (change == GST_STATE_CHANGE_PAUSED_TO_PLAYING && plain.ended) {
    plain.announce_end();
  }
  const bool live = !type_of(self).is_sink() && (starts || pauses);
  return !done ? GST_STATE_CHANGE_FAILURE : live ? GST_STATE_CHANGE_NO_PREROLL : result;
}

void init_plain_object_class(GObjectClass* type, const PropertyTable& properties) {
  type->set_property = [](GObject* self, guint id, const GValue* value, GParamSpec*) {
    const std::scoped_lock lock(plain_of(self).settings_mutex);
    type_of(self).properties.all[id - 1].set(plain_of(self).any_settings, value);
  };
  type->get_property = [](GObject* self, guint id, GValue* value, GParamSpec*) {
    const std::scoped_lock lock(plain_of(self).settings_mutex);
    type_of(self).properties.all[id - 1].get(plain_of(self).any_settings, plain_of(self).host, value);
  };
  type->finalize = [](GObject* self) {
    delete &plain_of(self);
    G_OBJECT_CLASS(element_class())->finalize(self);
  };
  properties.install(type);
}

void init_plain_class(gpointer type, gpointer data) {
  const auto& info = *static_cast<const PlainInfo*>(data);
  GstDebugCategory* category = nullptr;
  GST_DEBUG_CATEGORY_INIT(category, info.name, 0, info.long_name);
  const auto* shared = new PlainType{info, info.properties(), category};
  static_cast<PlainClass*>(type)->type = shared;
  init_plain_object_class(G_OBJECT_CLASS(type), shared->properties);
  GstElementClass* element = GST_ELEMENT_CLASS(type);
  gst_element_class_set_static_metadata(element, info.long_name, info.classification, info.description,
                                        kAuthors);
  for (const auto& [name, direction, presence, caps] : info.pads) {
    const OwnedMini<GstCaps> parsed(gst_caps_from_string(caps));
    gst_element_class_add_pad_template(element,
                                       gst_pad_template_new(name, direction, presence, parsed.get()));
  }
  element->change_state = change_plain_state;
  element->request_new_pad = [](GstElement* self, GstPadTemplate* model, const gchar*, const GstCaps*) {
    return plain_of(self).pad(model->name_template) ? nullptr : add_pad(self, model);
  };
  element->release_pad = [](GstElement* self, GstPad* pad) { gst_element_remove_pad(self, pad); };
  element->send_event = [](GstElement* self, GstEvent* event) -> gboolean {
    if (type_of(self).is_sink()) {
      return gst_pad_push_event(plain_of(self).pad(type_of(self).info.pads[0].name).get(), event);
    }
    const bool end = GST_EVENT_TYPE(OwnedMini<GstEvent>(event).get()) == GST_EVENT_EOS;
    return end && plain_of(self).host.guarded([&] { plain_of(self).request_end(); });
  };
  element->query = [](GstElement* self, GstQuery* query) -> gboolean {
    const Owned<GstPad> first = plain_of(self).pad(type_of(self).info.pads[0].name);
    if (!type_of(self).is_sink() || GST_QUERY_TYPE(query) != GST_QUERY_LATENCY) {
      return GST_PAD_IS_SRC(first.get()) ? gst_pad_query(first.get(), query)
                                         : gst_pad_peer_query(first.get(), query);
    }
    gst_query_set_latency(query, FALSE, 0, GST_CLOCK_TIME_NONE);  // it does not wait for the clock
    return TRUE;
  };
}

void init_plain_instance(GTypeInstance* object, gpointer type) {
  auto* self = reinterpret_cast<PlainInstance*>(object);
  const PlainType& shared = *static_cast<PlainClass*>(type)->type;
  self->plain = shared.info.make(&self->element, shared.category);
  self->plain->any_settings = shared.properties.defaults;
  GST_OBJECT_FLAG_SET(self, shared.is_sink() ? GST_ELEMENT_FLAG_SINK : GST_ELEMENT_FLAG_SOURCE);
  for (const PadInfo& pad : shared.info.pads) {
    if (pad.presence == GST_PAD_ALWAYS) {
      add_pad(&self->element, gst_element_class_get_pad_template(GST_ELEMENT_CLASS(type), pad.name));
    }
  }
}

}  // namespace

void Plain::announce_end() {
  ended = true;
  gst_element_post_message(host.element, gst_message_new_eos(GST_OBJECT(host.element)));
}

Plain& plain_of(void* element) { return *static_cast<PlainInstance*>(element)->plain; }

void start_stream(GstElement* element, GstPad* pad) {
  const OwnedText id(gst_pad_create_stream_id(pad, element, GST_PAD_NAME(pad)));
  GstEvent* event = gst_event_new_stream_start(id.get());
  gst_event_set_group_id(event, gst_util_group_id_next());
  gst_pad_push_event(pad, event);
}

bool register_plain(GstPlugin* plugin, const PlainInfo& info) {
  const GTypeInfo layout{.class_size = sizeof(PlainClass),
                         .class_init = init_plain_class,
                         .class_data = &info,
                         .instance_size = sizeof(PlainInstance),
                         .instance_init = init_plain_instance};
  return gst_element_register(plugin, info.name, GST_RANK_NONE,
                              g_type_register_static(GST_TYPE_ELEMENT, info.type_name, &layout, {})) != FALSE;
}

}  // namespace facekit::gst
