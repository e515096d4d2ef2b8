#include "io/mqtt_client.h"

#include <glib.h>
#include <mosquitto.h>

#include <csignal>
#include <fstream>

#include "base/error.h"
#include "base/scoped.h"
#include "base/text.h"

namespace facekit {
namespace {

const char* or_null(const std::string& text) { return text.empty() ? nullptr : text.c_str(); }

void check(int status, const std::string& what) {
  if (status != MOSQ_ERR_SUCCESS) {
    throw Error(what + ": " + mosquitto_strerror(status), Cause::kSettings);
  }
}

/// libmosquitto sets SIGPIPE to be ignored, which is the application's to decide.
std::shared_ptr<mosquitto> new_client(const std::string& id, void* owner) {
  [[maybe_unused]] static const int kReady = mosquitto_lib_init();
  struct sigaction before{};
  sigaction(SIGPIPE, nullptr, &before);
  mosquitto* client = mosquitto_new(or_null(id), true, owner);
  sigaction(SIGPIPE, &before, nullptr);
  if (client == nullptr) {
    throw Error::of_system("cannot make an MQTT client of the id " + in_quotes(id), Cause::kSettings);
  }
  return {client, mosquitto_destroy};
}

void use_tls(mosquitto* client, const MqttSettings& settings) {
  for (const auto& file : {settings.ca_file, settings.cert_file, settings.key_file}) {
    if (!file.empty() && !std::ifstream(file)) {
      throw Error::of_system("cannot read " + in_quotes(file), Cause::kRead);
    }
  }
  const char* system_folder = settings.ca_file.empty() ? "/etc/ssl/certs" : nullptr;
  check(mosquitto_tls_set(client, or_null(settings.ca_file), system_folder, or_null(settings.cert_file),
                          or_null(settings.key_file), nullptr),
        "cert-file and key-file go together");
}

}  // namespace

MqttClient::MqttClient(const MqttSettings& settings, void* owner)
    : handle(new_client(settings.client_id, owner)) {
  const std::string& topic = settings.topic;
  if (topic.empty() || mosquitto_pub_topic_check(topic.c_str()) != MOSQ_ERR_SUCCESS ||
      mosquitto_validate_utf8(topic.c_str(), static_cast<int>(topic.size())) != MOSQ_ERR_SUCCESS) {
    throw Error("the topic " + in_quotes(topic) + " must be text with no + or #", Cause::kSettings);
  }
  const Handle<GUri, g_uri_unref> uri(g_uri_parse(settings.uri.c_str(), G_URI_FLAGS_HAS_PASSWORD, nullptr));
  const std::string scheme = uri ? g_uri_get_scheme(uri.get()) : "";
  if ((scheme != "mqtt" && scheme != "mqtts") || g_uri_get_host(uri.get()) == nullptr ||
      std::string_view(g_uri_get_path(uri.get())).size() > 1) {
    throw Error(
        "set uri to mqtt://[USER:PASSWORD@]HOST[:PORT], or mqtts:// for TLS, with @, / and % in a password "
        "percent-encoded",
        Cause::kSettings);
  }
  host = g_uri_get_host(uri.get());
  const int usual_port = scheme == "mqtts" ? 8883 : 1883;
  port = g_uri_get_port(uri.get()) > 0 ? g_uri_get_port(uri.get()) : usual_port;
  check(mosquitto_username_pw_set(handle.get(), g_uri_get_user(uri.get()), g_uri_get_password(uri.get())),
        "cannot use the user name");
  if (scheme == "mqtts") {
    use_tls(handle.get(), settings);
  } else if (!(settings.ca_file + settings.cert_file + settings.key_file).empty()) {
    throw Error("certificates need an mqtts:// uri", Cause::kSettings);
  }
}

}  // namespace facekit
