#pragma once

#include <memory>

#include "support/process.h"

// What tests of recordings and of `facekit serve` share.
namespace facekit::test {

struct ClipRecipe {
  int seconds = 10;
  int rate = 10;
  int width = 320;
  std::string encoder = "x264enc tune=zerolatency key-int-max=10 option-string=slices=2";
  std::string codec = "h264";
  std::string format = "I420";
};

/// For a Camera: two faces pan through the picture every four seconds, with nobody in between.
std::string visitors_stream(const ClipRecipe& recipe = {});

/// Sorted, at any depth.
std::vector<std::string> files_in(const std::string& folder, const std::string& extension);
/// How many frames GStreamer decodes from the files. Throws if any gives an error.
int playable_frames(const std::vector<std::string>& videos);
/// Those of one type in all of a folder's sidecars.
std::vector<Json> records_in(const std::string& folder, const std::string& type);

/// `facekit serve` on a file in a folder of its own, recording into `rec` and listening on a free port.
class Site {
 public:
  /// `wrapper` comes before the command.
  explicit Site(const std::string& tables, std::vector<std::string> wrapper = {});

  void start();
  /// Writes the file anew.
  void configure(const std::string& tables);
  std::string folder(const std::string& camera = {}) const { return scratch / ("rec/" + camera); }
  std::string page(const std::string& path) const;
  /// As in camera_up{camera="door"}; -1 if it is not there.
  double metric(const std::string& name) const;
  double metric(const std::string& name, const std::string& camera) const;
  /// What `facekit find` prints.
  std::vector<Json> visits(std::vector<std::string> options = {}) const;

  Scratch scratch;
  std::unique_ptr<Process> process;

 private:
  std::vector<std::string> wrapper_;
  int port_ = free_port();
};

std::string camera_table(const std::string& name, const std::string& uri, const std::string& more = {});

}  // namespace facekit::test
