#pragma once

#include <filesystem>

#include "train/pictures/analyser.h"

namespace facekit {

struct Outcome {
  FrameFaces frame;
  std::string fault;  ///< why the picture could not be read; empty if it could
};

enum class Subjects {
  kAll,
  kMain,  ///< the one face that a labelled picture is of: large and near the centre
};

/// Analyses the files on all cores. `deliver` is called in the files' order, one call at a time.
void analyse_files(const std::vector<std::filesystem::path>& files, const StillSettings& settings,
                   Subjects subjects, const std::function<void(std::size_t index, Outcome outcome)>& deliver);

}  // namespace facekit
