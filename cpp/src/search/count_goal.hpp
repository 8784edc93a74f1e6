#pragma once

#include "zdd/types.hpp"

namespace zdd::detail {

/// Chooses among closed sets by their counts as the default miner finds them. Each worker has its
/// own.
class CountGoal {
 public:
  CountGoal(Count least, bool rises) : least(least), rises(rises) {}
  virtual ~CountGoal() = default;

  /// Called once for each closed set that reaches `least`, and for some that do not.
  virtual bool takes(Count) { return true; }
  /// The worker has finished a share.
  virtual void settle() {}

  Count least;
  /// Whether `least` may. Workers would then disagree on all loops but the root's.
  const bool rises;
};

}  // namespace zdd::detail
