// The GObject boilerplate of all elements.
#include <gst/base/base.h>

#include <utility>

#include "gst/base/element.h"
#include "gst/base/pipelines.h"

namespace facekit::gst {
namespace {

struct Instance {
  union {
    GstBaseTransform transform;
    GstBaseSink sink;
  };
  Element* element;
};

struct Class {
  union {
    GstBaseTransformClass transform;
    GstBaseSinkClass sink;
  };
  const ElementType* type;
};

Element& element_of(void* object) { return *static_cast<Instance*>(object)->element; }

GstBaseTransformClass* base_class() {
  return static_cast<GstBaseTransformClass*>(g_type_class_peek(GST_TYPE_BASE_TRANSFORM));
}

GstBaseSinkClass* base_sink_class() {
  return static_cast<GstBaseSinkClass*>(g_type_class_peek(GST_TYPE_BASE_SINK));
}

/// With a pool that can be padded, and the video meta, a decoder need not copy its frames.
gboolean accept_video_meta(GstQuery* query) {
  GstCaps* caps = nullptr;
  gboolean wants_pool = FALSE;
  gst_query_parse_allocation(query, &caps, &wants_pool);
  if (GstVideoInfo info; wants_pool != FALSE && caps != nullptr && is_of(caps, "video/x-raw") &&
                         gst_video_info_from_caps(&info, caps) != FALSE) {
    const Owned<GstBufferPool> pool(gst_video_buffer_pool_new());
    GstStructure* config = gst_buffer_pool_get_config(pool.get());
    gst_buffer_pool_config_set_params(config, caps, info.size, 0, 0);
    gst_buffer_pool_set_config(pool.get(), config);
    gst_query_add_allocation_pool(query, pool.get(), info.size, 0, 0);
  }
  gst_query_add_allocation_meta(query, GST_VIDEO_META_API_TYPE, nullptr);
  return TRUE;
}

/// A sink pad links to any raw video, but once linked it takes only what can be read.
gboolean narrow_caps(GstElement* self, GstPad* sink, GstQuery* query, gboolean answered) {
  const GstQueryType type = GST_QUERY_TYPE(query);
  if (answered == FALSE || (type != GST_QUERY_CAPS && type != GST_QUERY_ACCEPT_CAPS) ||
      gst_pad_is_linked(sink) == FALSE || element_of(self).refuses_upstream()) {
    return answered;
  }
  const OwnedMini<GstCaps> readable(gst_caps_merge(video_caps(), gst_caps_from_string("text/x-raw")));
  GstCaps* caps = nullptr;
  if (type == GST_QUERY_CAPS) {
    gst_query_parse_caps_result(query, &caps);
    gst_query_set_caps_result(
        query,
        OwnedMini<GstCaps>(gst_caps_intersect_full(caps, readable.get(), GST_CAPS_INTERSECT_FIRST)).get());
  } else if (gst_query_parse_accept_caps(query, &caps);
             gst_caps_can_intersect(caps, readable.get()) == FALSE) {
    gst_query_set_accept_caps_result(query, FALSE);
  }
  return TRUE;
}

void add_pad_template(GstElementClass* type, const char* name, GstPadDirection direction, GstCaps* caps) {
  const OwnedMini<GstCaps> owned(caps);
  gst_element_class_add_pad_template(type, gst_pad_template_new(name, direction, GST_PAD_ALWAYS, caps));
}

void init_object_class(GObjectClass* type, const PropertyTable& properties) {
  type->set_property = [](GObject* self, guint id, const GValue* value, GParamSpec*) {
    element_of(self).set_property(id - 1, value);
  };
  type->get_property = [](GObject* self, guint id, GValue* value, GParamSpec*) {
    element_of(self).get_property(id - 1, value);
  };
  type->finalize = [](GObject* self) {
    delete &element_of(self);
    (GST_IS_BASE_SINK(self) ? G_OBJECT_CLASS(base_sink_class()) : G_OBJECT_CLASS(base_class()))
        ->finalize(self);
  };
  properties.install(type);
}

void init_transform_class(GstBaseTransformClass* type) {
  type->start = [](GstBaseTransform* self) -> gboolean { return element_of(self).start(); };
  type->stop = [](GstBaseTransform* self) -> gboolean { return element_of(self).stop(); };
  type->set_caps = [](GstBaseTransform* self, GstCaps* in, GstCaps*) -> gboolean {
    return element_of(self).set_caps(in);
  };
  type->sink_event = [](GstBaseTransform* self, GstEvent* event) {
    event = element_of(self).receive(OwnedMini<GstEvent>(event)).release();
    return event != nullptr ? base_class()->sink_event(self, event) : TRUE;
  };
  type->src_event = [](GstBaseTransform* self, GstEvent* event) {
    if (GST_EVENT_TYPE(event) == GST_EVENT_RECONFIGURE) {
      element_of(self).reconfigure();
    } else if (GST_EVENT_TYPE(event) == GST_EVENT_LATENCY) {
      element_of(self).latency_changed();
    }
    return base_class()->src_event(self, event);
  };
  type->query = [](GstBaseTransform* self, GstPadDirection direction, GstQuery* query) -> gboolean {
    if (direction == GST_PAD_SRC) {
      return base_class()->query(self, direction, query);
    }
    const bool for_needs = element_of(self).answer(query);
    return narrow_caps(GST_ELEMENT(self), self->sinkpad, query,
                       base_class()->query(self, direction, query)) != FALSE &&
           !for_needs;
  };
  type->transform_ip = [](GstBaseTransform* self, GstBuffer* buffer) {
    return element_of(self).process(buffer);
  };
}

/// An encoder's two sides have nothing in common, and it pushes any number of buffers itself.
void init_encoder_class(GstBaseTransformClass* type) {
  type->transform_caps = [](GstBaseTransform* self, GstPadDirection direction, GstCaps*, GstCaps* filter) {
    const OwnedMini<GstCaps> other(
        gst_pad_get_pad_template_caps(direction == GST_PAD_SINK ? self->srcpad : self->sinkpad));
    return filter != nullptr ? gst_caps_intersect_full(filter, other.get(), GST_CAPS_INTERSECT_FIRST)
                             : gst_caps_copy(other.get());
  };
  type->propose_allocation = [](GstBaseTransform*, GstQuery*, GstQuery* query) {
    return accept_video_meta(query);
  };
  type->generate_output = [](GstBaseTransform* self, GstBuffer** output) {
    const OwnedMini<GstBuffer> input(std::exchange(self->queued_buf, nullptr));
    *output = nullptr;
    return input ? element_of(self).process(input.get()) : GST_FLOW_OK;
  };
}

void init_sink_class(GstBaseSinkClass* type) {
  // GstBaseSink's own start and stop would keep a run's state through READY.
  GST_ELEMENT_CLASS(type)->change_state = [](GstElement* self, GstStateChange change) {
    if (change == GST_STATE_CHANGE_READY_TO_PAUSED && !element_of(self).start()) {
      return GST_STATE_CHANGE_FAILURE;
    }
    const GstStateChangeReturn result = GST_ELEMENT_CLASS(base_sink_class())->change_state(self, change);
    if (change == GST_STATE_CHANGE_PAUSED_TO_READY) {
      element_of(self).stop();
    }
    return result;
  };
  type->set_caps = [](GstBaseSink* self, GstCaps* caps) -> gboolean {
    return element_of(self).set_caps(caps);
  };
  type->event = [](GstBaseSink* self, GstEvent* event) {
    event = element_of(self).receive(OwnedMini<GstEvent>(event)).release();
    return event != nullptr ? base_sink_class()->event(self, event) : TRUE;
  };
  type->query = [](GstBaseSink* self, GstQuery* query) -> gboolean {
    return !element_of(self).answer(query) && narrow_caps(GST_ELEMENT(self), self->sinkpad, query,
                                                          base_sink_class()->query(self, query)) != FALSE;
  };
  type->propose_allocation = [](GstBaseSink*, GstQuery* query) { return accept_video_meta(query); };
  type->render = [](GstBaseSink* self, GstBuffer* buffer) { return element_of(self).process(buffer); };
}

void init_class(gpointer type, gpointer data) {
  constexpr auto kClassifications = std::to_array<const char*>(
      {"Filter/Analyzer/Video", "Filter/Effect/Video", "Encoder/Metadata", "Sink/Metadata"});
  const auto& info = *static_cast<const ElementInfo*>(data);
  GstDebugCategory* category = nullptr;
  GST_DEBUG_CATEGORY_INIT(category, info.name, 0, info.long_name);
  const auto* shared = new ElementType{info, info.implementation.properties(), category};
  static_cast<Class*>(type)->type = shared;
  GstElementClass* element = GST_ELEMENT_CLASS(type);
  gst_element_class_set_static_metadata(element, info.long_name,
                                        kClassifications.at(static_cast<std::size_t>(info.role)),
                                        info.description, kAuthors);
  init_object_class(G_OBJECT_CLASS(type), shared->properties);
  GstCaps* other = gst_caps_from_string(info.other_caps != nullptr ? info.other_caps : "EMPTY");
  if (info.role == Role::kSink) {
    add_pad_template(element, "sink", GST_PAD_SINK, gst_caps_merge(any_video_caps(), other));
    return init_sink_class(GST_BASE_SINK_CLASS(type));
  }
  add_pad_template(element, "sink", GST_PAD_SINK, any_video_caps());
  add_pad_template(element, "src", GST_PAD_SRC,
                   info.role == Role::kEncode ? other : gst_caps_merge(any_video_caps(), other));
  init_transform_class(GST_BASE_TRANSFORM_CLASS(type));
  if (info.role == Role::kEncode) {
    init_encoder_class(GST_BASE_TRANSFORM_CLASS(type));
  }
}

void init_instance(GTypeInstance* object, gpointer type) {
  auto* self = reinterpret_cast<Instance*>(object);
  const ElementType& shared = *static_cast<Class*>(type)->type;
  if (shared.info.role == Role::kSink) {
    self->element = new Element(GST_ELEMENT_CAST(self), self->sink.sinkpad, nullptr, shared);
    gst_base_sink_set_sync(&self->sink, FALSE);
    gst_base_sink_set_async_enabled(&self->sink, FALSE);
    gst_base_sink_set_last_sample_enabled(&self->sink, FALSE);
  } else {
    self->element =
        new Element(GST_ELEMENT_CAST(self), self->transform.sinkpad, self->transform.srcpad, shared);
    gst_base_transform_set_gap_aware(&self->transform, TRUE);
  }
}

}  // namespace

bool register_element(GstPlugin* plugin, const ElementInfo& info, const char* other_name) {
  GType type = g_type_from_name(info.type_name);
  if (type == 0) {
    const GTypeInfo layout{.class_size = sizeof(Class),
                           .class_init = init_class,
                           .class_data = &info,
                           .instance_size = sizeof(Instance),
                           .instance_init = init_instance};
    type = g_type_register_static(info.role == Role::kSink ? GST_TYPE_BASE_SINK : GST_TYPE_BASE_TRANSFORM,
                                  info.type_name, &layout, {});
  }
  return gst_element_register(plugin, other_name != nullptr ? other_name : info.name, GST_RANK_NONE, type) !=
         FALSE;
}

}  // namespace facekit::gst
