#pragma once

#include "gst/base/consumer.h"
#include "records/visits.h"

namespace facekit::gst {

struct RecorderSettings {
  static constexpr guint kFrames = 1;
  static constexpr guint kTracks = 2;

  /// The lines of the wanted records.
  std::string json(const std::vector<TrackRecord>& tracks, const FrameRecord* frame) const;

  std::string source_id;
  guint records = kFrames | kTracks;
};

GType records_type();

/// A processor that turns faces into records.
class Recorder : public Consumer {
 public:
  using Consumer::Consumer;
  void configure(const RecorderSettings& settings, const Needs& downstream);
  void process(Frame& frame) override;
  void interrupt(const char* reason) override;

 protected:
  template <class Settings>
  static void declare_source_id(Properties<Settings>& properties) {
    properties.add(&Settings::source_id,
                   {"source-id", "Source id",
                    "Names the stream in each record; a URI loses its user name and password"});
  }
  template <class Settings>
  static void declare_records(Properties<Settings>& properties) {
    properties.add_flags(&Settings::records, {"records", "Records", "Which records to write"},
                         records_type());
  }

  /// `frame` is null for the ends that an interruption causes.
  virtual void write(const std::vector<TrackRecord>& tracks, const FrameRecord* frame) = 0;
  /// With no credentials in the source's name.
  const RecorderSettings& wanted() const { return wanted_; }

 private:
  RecorderSettings wanted_;
  VisitLog visits_;
};

}  // namespace facekit::gst
