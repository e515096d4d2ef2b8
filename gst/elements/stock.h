#pragma once

#include "base/processor.h"
#include "track/finder.h"

namespace facekit::gst {

/// The properties and the bus message of gst-plugins-bad's facedetect, for which ours stands in.
class StockBehaviour {
 public:
  static std::vector<GParamSpec*> properties();

  /// Changes `finder` where the stock properties are in use. Returns a warning, or nothing.
  std::string configure(const Settings& settings, FinderSettings& finder);
  GstMapFlags access() const { return display_ ? GST_MAP_READWRITE : GST_MAP_READ; }
  /// Posts the message and draws, once the frame has its findings.
  void report(Host& host, Frame& frame);

 private:
  enum class Updates { kEveryFrame, kOnChange, kOnFace, kNone };

  Updates updates_ = Updates::kEveryFrame;
  bool display_ = false;
  bool had_faces_ = false;
};

}  // namespace facekit::gst
