#include "tools/common/output.h"
#include "tools/live/signals.h"
#include "tools/site/commands.h"
#include "tools/site/site_file.h"

namespace facekit::cli {

int serve(const std::string& file, Shard shard, bool check) {
  prepare_process();
  const std::filesystem::path path = std::filesystem::absolute(file);
  if (!check) {
    run_site([&] { return read_site_file(path); }, shard);
    return 0;
  }
  for (const CameraPlan& camera : read_site_file(path).cameras) {
    print(shard.has(camera) ? camera.name + "\n" : "");
  }
  return 0;
}

}  // namespace facekit::cli
