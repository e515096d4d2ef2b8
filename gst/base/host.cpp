#include "gst/base/host.h"

#include <filesystem>
#include <utility>

#include "base/text.h"
#include "gst/base/owned.h"

namespace facekit::gst {
namespace {

std::pair<GQuark, int> domain_and_code(Cause cause) {
  switch (cause) {
    case Cause::kSettings:
      return {GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_SETTINGS};
    case Cause::kPipeline:
      return {GST_CORE_ERROR, GST_CORE_ERROR_NEGOTIATION};
    case Cause::kNotFound:
      return {GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND};
    case Cause::kRead:
      return {GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_OPEN_READ};
    case Cause::kWrite:
      return {GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_WRITE};
    case Cause::kNoSpace:
      return {GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NO_SPACE_LEFT};
    case Cause::kNotAuthorised:
      return {GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_AUTHORIZED};
    case Cause::kData:
      break;
  }
  return {GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT};
}

}  // namespace

void post_fault(GstElement* element, GstMessageType severity, const Error& fault) {
  const auto [domain, code] = domain_and_code(fault.cause());
  gst_element_message_full(
      element, severity, domain, code, g_strdup(valid_utf8(fault.what()).c_str()),
      // gst-launch shows nothing else of an info message.
      severity == GST_MESSAGE_INFO ? g_strdup(valid_utf8(fault.what()).c_str()) : nullptr,
      fault.where().file_name(), fault.where().function_name(), static_cast<gint>(fault.where().line()));
}

Cause cause_of(const GError& error) {
  for (const Cause cause : {Cause::kSettings, Cause::kPipeline, Cause::kNotFound, Cause::kWrite,
                            Cause::kNoSpace, Cause::kNotAuthorised}) {
    if (domain_and_code(cause) == std::pair(error.domain, error.code)) {
      return cause;
    }
  }
  return error.domain == GST_RESOURCE_ERROR ? Cause::kRead : Cause::kData;
}

Error current_error() {
  try {
    throw;
  } catch (const Error& error) {
    return error;
  } catch (const std::filesystem::filesystem_error& error) {
    return Error::of_system("cannot use " + in_quotes(error.path1().string()), Cause::kWrite,
                            error.code().value());
  } catch (const std::bad_alloc&) {
    return Error("out of memory", Cause::kNoSpace);
  } catch (const std::exception& error) {
    return Error(error.what());
  }
}

void Host::warn(const Error& fault) const { post_fault(element, GST_MESSAGE_WARNING, fault); }

bool Host::guarded(const std::function<void()>& action, GstMessageType severity) const noexcept {
  const bool read = gst_debug_category_get_threshold(category_) >= GST_LEVEL_DEBUG;
  const ScopedValue log(current_log, read ? this : nullptr);
  try {
    action();
    return true;
  } catch (const std::exception&) {
    post_fault(element, severity, current_error());
    return false;
  }
}

void Host::write(const std::source_location& where, const char* format, ...) const {
  va_list arguments;
  va_start(arguments, format);
  const OwnedText line(g_strdup_vprintf(format, arguments));
  va_end(arguments);
  const GstClockTime time = timestamp;
  gst_debug_log(category_, GST_LEVEL_DEBUG, where.file_name(), "", static_cast<gint>(where.line()),
                G_OBJECT(element), "[%" GST_TIME_FORMAT "] %s", GST_TIME_ARGS(time), line.get());
}

void Host::post(GstStructure* structure) {
  constexpr int kMostUnread = 10000;
  if (unread_.use_count() > kMostUnread) {
    gst_structure_free(structure);
    if (!std::exchange(overflowed_, true)) {
      warn(Error("10000 messages lie unread on the bus, so newer ones are dropped", Cause::kNoSpace));
    }
    return;
  }
  GstMessage* message = gst_message_new_element(GST_OBJECT(element), structure);
  gst_mini_object_weak_ref(
      GST_MINI_OBJECT_CAST(message),
      [](gpointer share, GstMiniObject*) { delete static_cast<std::shared_ptr<char>*>(share); },
      new std::shared_ptr(unread_));
  gst_element_post_message(element, message);
}

void Host::expose(const std::string& name, Counter counter) {
  const std::scoped_lock lock(mutex_);
  counters_[name] = std::move(counter);
}

std::uint64_t Host::count(const std::string& name) const {
  const std::scoped_lock lock(mutex_);
  return counters_.contains(name) ? counters_.at(name)->load() : 0;
}

}  // namespace facekit::gst
