#include "base/address.h"

#include <glib.h>

#include <map>

#include "base/error.h"
#include "base/scoped.h"
#include "base/text.h"

namespace facekit {
namespace {

constexpr const char* kHowToLogIn =
    "give the user and the password apart from the URI, or percent-encode them: %20 for a space, %2F for /, "
    "%3F for ?, %23 for # and %40 for @";

/// A % that starts no escape stands for itself.
std::string unescaped(const std::string& text) {
  const Handle<gchar, g_free> plain(g_uri_unescape_string(text.c_str(), nullptr));
  return plain ? plain.get() : text;
}

}  // namespace

void require_clear_login(const std::string& uri) {
  const auto at = uri.rfind('@');
  const auto colon = uri.find(':');
  if (at == std::string::npos || colon > at) {
    return;
  }
  if (uri.compare(colon, 3, "://") != 0) {
    throw Error(std::string("a URI starts as rtsp:// does, with two slashes; ") + kHowToLogIn,
                Cause::kSettings);
  }
  const std::string login = uri.substr(colon + 3, at - colon - 3);
  if (login.find(':') != std::string::npos && login.find_first_of(" /?#") != std::string::npos &&
      !login.starts_with('/')) {
    throw Error(std::string("it is not clear where the URI's password ends; ") + kHowToLogIn,
                Cause::kSettings);
  }
}

CameraAddress::CameraAddress(const std::string& full_uri, const std::string& own_user,
                             const std::string& own_password)
    : uri(trimmed(full_uri)) {
  static const std::map<std::string, int> kPorts{{"rtsp", 554}, {"rtspt", 554}, {"rtspu", 554},
                                                 {"rtsph", 80}, {"rtsps", 322}, {"http", 80},
                                                 {"https", 443}};
  require_clear_login(uri);
  const auto end = uri.find("://");
  const auto scheme = kPorts.find(lowered(uri.substr(0, end)));
  if (end == std::string::npos || scheme == kPorts.end()) {
    throw Error("a camera's uri starts with rtsp://, rtsps://, http:// or https://", Cause::kSettings);
  }
  std::string rest = uri.substr(end + 3);
  if (const auto at = rest.rfind('@', rest.find_first_of("/?#")); at != std::string::npos) {
    const auto colon = std::min(rest.find(':'), at);
    user = unescaped(rest.substr(0, colon));
    password = colon < at ? unescaped(rest.substr(colon + 1, at - colon - 1)) : "";
    rest.erase(0, at + 1);
  }
  uri = scheme->first + "://" + rest;
  const Handle<GUri, g_uri_unref> parts(g_uri_parse(uri.c_str(), G_URI_FLAGS_PARSE_RELAXED, nullptr));
  host = parts && g_uri_get_host(parts.get()) != nullptr ? g_uri_get_host(parts.get()) : "";
  if (host.empty()) {
    throw Error(std::string("the camera's uri has no host, or a bad port; ") + kHowToLogIn, Cause::kSettings);
  }
  port = g_uri_get_port(parts.get()) > 0 ? g_uri_get_port(parts.get()) : scheme->second;
  http = scheme->first.starts_with("http");
  user = own_user.empty() ? user : own_user;
  password = own_password.empty() ? password : own_password;
  if (user.empty() && !password.empty()) {
    throw Error("a password needs a user", Cause::kSettings);
  }
}

}  // namespace facekit
