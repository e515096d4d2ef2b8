#include "tools/site/plan.h"

#include <glib.h>

#include "base/scoped.h"

namespace facekit::cli {

std::string folder_name(const std::string& camera) {
  const std::string name =
      Handle<gchar, g_free>(g_uri_escape_string(camera.c_str(), " !$&'()+,;=@", TRUE)).get();
  return name.starts_with('.') ? "%2E" + name.substr(1) : name;
}

// Rendezvous hashing (Thaler and Ravishankar 1998).
unsigned shard_of(const std::string& camera, unsigned count) {
  std::pair<std::string, unsigned> best;
  for (unsigned shard = 0; shard < count; ++shard) {
    const Handle<gchar, g_free> weight(
        g_compute_checksum_for_string(G_CHECKSUM_SHA256, (std::to_string(shard) + "/" + camera).c_str(), -1));
    best = std::max(best, {weight.get(), shard});
  }
  return best.second;
}

}  // namespace facekit::cli
