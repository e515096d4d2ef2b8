#pragma once

#include <map>

#include "records/record.h"

namespace facekit {

/// Derives track records from frames alone, so every start gets exactly one end even where frames
/// were dropped on the way.
class VisitLog {
 public:
  /// Ends come before starts.
  std::vector<TrackRecord> observe(const FrameRecord& frame);
  /// Ends every open track at the last frame seen.
  std::vector<TrackRecord> close();

 private:
  /// How long and how surely one label of a live attribute was given.
  struct Tally {
    Attribute attribute;
    double confidence = 0;
    std::uint64_t frames = 0;
  };
  struct Open {
    Visit visit;
    std::vector<Tally> tallies;
  };

  static void add(Open& open, const Face& face, const Stamp& stamp);
  std::vector<TrackRecord> end_all_but(const std::vector<FaceId>& ids);

  std::map<FaceId, Open> open_;
  Stamp stamp_;
};

}  // namespace facekit
