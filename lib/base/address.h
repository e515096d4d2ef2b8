#pragma once

#include <string>

namespace facekit {

/// Throws an Error, which quotes nothing of the URI, if a part of its password could be taken for its host or
/// its path.
void require_clear_login(const std::string& uri);

/// Where a camera is. It only parses, and connects to nothing.
struct CameraAddress {
  /// `user` and `password` are taken as they are, and each overrides the URI's. No Error quotes a login.
  CameraAddress(const std::string& full_uri, const std::string& own_user, const std::string& own_password);

  std::string uri;  ///< without a login
  std::string host;
  int port = 0;
  std::string user;
  std::string password;
  bool http = false;
};

}  // namespace facekit
