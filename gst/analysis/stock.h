#pragma once

#include "gst/base/processor.h"
#include "vision/track/detect_stage.h"

namespace facekit::gst {

/// The properties of gst-plugins-bad's facedetect, for which ours stands in.
struct StockSettings {
  enum class Updates { kEveryFrame, kOnChange, kOnFace, kNone };

  static GType updates_type();
  static GType flags_type();

  template <class Settings>
  static void declare(Properties<Settings>& properties) {
    constexpr const char* kAsMinSize = "As min-size, with a profile or if changed";
    constexpr const char* kUnused = "Has no effect: the meta has the landmarks";
    properties.add_enum(&Settings::updates, {"updates", "Updates", "When to post the facedetect message"},
                        updates_type());
    properties.add(&Settings::display, {"display", "Display", "Outline the faces in the video"});
    properties.add(&Settings::profile,
                   {"profile", "Profile", "A Haar cascade's file; setting it selects method=haar"});
    properties.add(
        &Settings::scale_factor,
        {"scale-factor", "Scale factor", "For Haar cascades: the step from one window size to the next"}, 1.1,
        10);
    properties.add(
        &Settings::min_neighbors,
        {"min-neighbors", "Minimum neighbours", "For Haar cascades: a face needs more windows than this"}, 0,
        G_MAXINT);
    properties.add(&Settings::min_size_width, {"min-size-width", "Minimum width", kAsMinSize}, 0, G_MAXINT);
    properties.add(&Settings::min_size_height, {"min-size-height", "Minimum height", kAsMinSize}, 0,
                   G_MAXINT);
    properties.add(&Settings::min_stddev,
                   {"min-stddev", "Minimum deviation",
                    "A frame whose brightness deviates less is taken to have no faces"},
                   0, 255);
    properties.add_flags(&Settings::flags,
                         {"flags", "Flags", "Has no effect on cascades in OpenCV's current format"},
                         flags_type());
    properties.add(&Settings::nose_profile, {"nose-profile", "Nose profile", kUnused});
    properties.add(&Settings::mouth_profile, {"mouth-profile", "Mouth profile", kUnused});
    properties.add(&Settings::eyes_profile, {"eyes-profile", "Eyes profile", kUnused});
  }

  Updates updates = Updates::kEveryFrame;
  bool display = false;
  std::string profile;
  double scale_factor = 1.25;
  int min_neighbors = 3;
  int min_size_width = 30;
  int min_size_height = 30;
  int min_stddev = 0;
  guint flags = 1;
  std::string nose_profile;
  std::string mouth_profile;
  std::string eyes_profile;
};

/// What that element does with them: its bus message and its outlines.
class StockBehaviour {
 public:
  /// Changes `detection` where the stock properties are in use.
  void configure(const StockSettings& settings, DetectSettings& detection);
  GstMapFlags access() const { return display_ ? GST_MAP_READWRITE : GST_MAP_READ; }
  /// Posts the message and draws, once the frame has its findings.
  void report(Host& host, Frame& frame);

 private:
  using Updates = StockSettings::Updates;

  Updates updates_ = Updates::kEveryFrame;
  bool display_ = false;
  bool had_faces_ = false;
};

}  // namespace facekit::gst
