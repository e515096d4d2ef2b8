#include <algorithm>

#include "base/log.h"
#include "base/text.h"
#include "io/recording/recording.h"
#include "tools/live/signals.h"
#include "tools/site/camera.h"
#include "tools/site/commands.h"

namespace facekit::cli {
namespace {

CameraPlan plan_of(const std::string& name, const std::string& source, const std::filesystem::path& target,
                   const RecordOptions& options) {
  return {.name = name,
          .folder = target,
          .source = source,
          .recorder = "facerecordsink location=" + gst::launch_value(target) +
                      " fragment=" + std::to_string(options.fragment),
          .analysis = "facewatch name=watch ! " + options.analysis +
                      " ! facesidecarsink source-id=" + gst::launch_value(name),
          .sound = options.sound};
}

}  // namespace

int record(const std::string& camera, const std::string& target, const RecordOptions& options) {
  prepare_process();
  const bool single = RecordingSettings{target, std::chrono::seconds(options.fragment)}.single();
  const CameraPlan plan = plan_of(options.name.empty() ? camera : options.name,
                                  camera_line(camera, single ? kPatience : G_MAXUINT), target, options);
  // Several may share a folder, so a crash's ends are written only by one that has it to itself.
  std::optional<Tenancy> tenancy;
  try {
    if (!single) {
      tenancy.emplace(plan);
    }
  } catch (const Error& error) {
    FACEKIT_LOG("%s", error.what());
  }
  return Run(plan.name, pipeline_of(plan, false)).complete();
}

int record_cameras(const std::string& folder, const std::vector<std::string>& entries,
                   const RecordOptions& options) {
  prepare_process();
  SitePlan site;
  for (const std::string& entry : entries) {
    const auto equals = entry.find('=');
    const std::string name = entry.substr(0, equals);
    if (equals == std::string::npos || equals == 0 || name.find_first_of(":@") != std::string::npos) {
      throw Error("a camera is NAME=URI", Cause::kSettings);
    }
    if (std::ranges::count(site.cameras, name, &CameraPlan::name) > 0) {
      throw Error("the camera " + in_quotes(name) + " is named twice", Cause::kSettings);
    }
    site.cameras.push_back(plan_of(name, camera_line(entry.substr(equals + 1), 0),
                                   std::filesystem::path(folder) / folder_name(name) / "", options));
  }
  run_site([&] { return site; }, {});
  return 0;
}

}  // namespace facekit::cli
