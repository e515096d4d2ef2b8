#include "support/site.h"

#include <unistd.h>

#include <set>

#include "base/error.h"
#include "support/listener.h"
#include "support/pipeline.h"

namespace facekit::test {

std::string visitors_stream(const ClipRecipe& recipe) {
  static const Scratch kClips;
  const auto& [seconds, rate, width, encoder, codec, format] = recipe;
  const std::string line =
      std::to_string(seconds) + std::to_string(rate) + std::to_string(width) + encoder + format;
  const std::string clip = kClips / (std::to_string(std::hash<std::string>()(line)) + ".mkv");
  if (!std::filesystem::exists(clip)) {
    // A strip of 1280 pixels, mostly grey, goes round behind a window; each frame starts further into it.
    const int step = 320 / rate;
    Pipeline("filesrc location=" + solvay(2126) +
             " ! pngdec ! videoconvert ! video/x-raw,format=GRAY8"
             " ! videocrop left=990 right=876 top=682 bottom=601 ! videobox left=-330 right=-690 fill=white "
             "! imagefreeze"
             " ! video/x-raw,format=GRAY8,width=1280,height=180,framerate=" +
             std::to_string(rate) +
             "/1"
             " ! rawvideoparse format=gray8 width=320 height=180 plane-strides=<1280> plane-offsets=<0> "
             "framerate=" +
             std::to_string(rate) + "/1 frame-size=" + std::to_string(1280 * 180 + step) +
             " ! identity eos-after=" + std::to_string(seconds * rate + 1) +
             " ! videoconvert ! videoscale ! video/x-raw,pixel-aspect-ratio=1/1,format=" + format +
             ",width=" + std::to_string(width) + " ! " + encoder + " speed-preset=superfast ! " + codec +
             "parse ! matroskamux ! filesink location=" + clip)
        .run();
  }
  return "filesrc location=" + clip + " ! matroskademux ! " + codec + "parse ! rtp" + codec +
         "pay config-interval=-1";
}

std::vector<std::string> files_in(const std::string& folder, const std::string& extension) {
  std::set<std::string> found;
  std::error_code missing;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder, missing)) {
    if (entry.path().extension() == extension) {
      found.insert(entry.path());
    }
  }
  return {found.begin(), found.end()};
}

int playable_frames(const std::vector<std::string>& videos) {
  int frames = 0;
  for (const std::string& video : videos) {
    Pipeline player("filesrc location=\"" + video +
                    "\" ! decodebin caps=video/x-raw ! video/x-raw ! fakesink name=end");
    player.watch("end", [&](GstBuffer*) { ++frames; });
    if (!player.run().error.empty()) {
      throw Error(video + ": " + player.error);
    }
  }
  return frames;
}

std::vector<Json> records_in(const std::string& folder, const std::string& type) {
  std::vector<Json> all;
  for (const std::string& sidecar : files_in(folder, ".jsonl")) {
    const std::string text = contents(sidecar);
    std::ranges::move(parse_lines(text.substr(0, text.rfind('\n') + 1), type), std::back_inserter(all));
  }
  return all;
}

Site::Site(const std::string& tables, std::vector<std::string> wrapper) : wrapper_(std::move(wrapper)) {
  configure(tables);
  start();
}

void Site::configure(const std::string& tables) {
  scratch.write("site.toml", "folder = 'rec'\nlisten = '127.0.0.1:" + std::to_string(port_) + "'\n" + tables);
}

void Site::start() {
  std::vector<std::string> arguments = wrapper_;
  arguments.insert(arguments.end(), {FACEKIT_COMMAND, "serve", scratch / "site.toml"});
  process = std::make_unique<Process>(arguments);
}

std::string Site::page(const std::string& path) const {
  const int socket = connect_to(port_);
  std::string answer;
  for (bool open = socket >= 0 && send_all(socket, "GET " + path + " HTTP/1.0\r\n\r\n"); open;) {
    open = receive_some(socket, answer);
  }
  close(socket);
  return answer;
}

double Site::metric(const std::string& name) const {
  const std::string text = page("/metrics");
  const auto start = text.find("\nfacekit_" + name + " ");
  return start == std::string::npos ? -1 : std::stod(text.substr(start + name.size() + 10));
}

double Site::metric(const std::string& name, const std::string& camera) const {
  return metric(name + "{camera=\"" + camera + "\"}");
}

std::vector<Json> Site::visits(std::vector<std::string> options) const {
  options.insert(options.begin(), {"find", folder()});
  return parse_lines(command(options).out);
}

std::string camera_table(const std::string& name, const std::string& uri, const std::string& more) {
  return "[cameras." + Json(name).dump() + "]\nuri = '" + uri + "'\n" + more + "\n";
}

}  // namespace facekit::test
