#pragma once

#include "tools/site/plan.h"

namespace facekit::cli {

/// A process's hold on a camera's folder. If the last one to hold it crashed, the visits that were under way
/// get their ends, in the records and for the brokers.
class Tenancy {
 public:
  /// Throws an Error if another process has the folder.
  explicit Tenancy(const CameraPlan& camera);
  Tenancy(const Tenancy&) = delete;
  Tenancy& operator=(const Tenancy&) = delete;
  ~Tenancy();

  /// A full disk may have kept it from marking the folder.
  bool holds() const { return lock_ >= 0; }
  void try_again();

 private:
  /// Returns false if another process has the lock.
  bool lock();

  std::filesystem::path running_;  ///< exists until a clean stop
  int lock_ = -1;
};

}  // namespace facekit::cli
