#pragma once

#include <functional>
#include <list>
#include <mutex>

#include "gst/base/owned.h"
#include "support/files.h"

namespace facekit::test {

constexpr const char* kChain = " ! facedetect2 ! facealign ! facefeatures ! faceattr";

/// The launch line of a still video of the Solvay photograph; `caps` are added to its raw caps.
std::string solvay_video(int width, int frames, const std::string& caps = "format=I420");

/// A launch line, and what it says on its bus.
class Pipeline {
 public:
  explicit Pipeline(const std::string& description);
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;
  ~Pipeline() { gst_element_set_state(bin(), GST_STATE_NULL); }

  GstElement* bin() const { return pipeline_.get(); }
  GstElement* element(const std::string& name) const;
  /// Calls `see` on the streaming thread, for each buffer that enters the named element.
  void watch(const std::string& name, std::function<void(GstBuffer*)> see);
  /// Drops all but every `step`th of the buffers that enter the named element, from the first on.
  void keep_every(const std::string& name, int step);
  void start();
  /// Until the end of the stream or an error; a minute without either is an error.
  void wait();
  void stop();
  Pipeline& run();
  /// What has entered the element named `out`.
  std::string text() const;
  std::vector<Json> records(const std::string& type = {}) const { return parse_lines(text(), type); }

  std::string error;
  std::vector<std::string> warnings;
  std::vector<std::string> infos;
  std::vector<Json> track_messages;

 private:
  /// Returns whether the message ends the run.
  bool note(GstMessage* message);

  gst::Owned<GstElement> pipeline_;
  std::list<std::function<void(GstBuffer*)>> watchers_;
  mutable std::mutex mutex_;  ///< guards `text_`
  std::string text_;
};

/// Runs `description ! facejsonenc`, and throws on an error.
std::vector<Json> records_of(const std::string& description, const std::string& type = "frame");

/// Those that it does not inherit.
std::vector<GParamSpec*> own_properties(GstElement* element);

/// A field of a facedetect's `stats`.
std::uint64_t statistic(GstElement* detector, const char* name);

}  // namespace facekit::test
