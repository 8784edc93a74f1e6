#pragma once

#include <span>

#include "zdd/types.hpp"

namespace zdd::detail {

/// Chooses among frequent or closed sets by their counts as the default miner finds them. Each
/// worker has its own.
class CountGoal {
 public:
  CountGoal(Count least, bool rises) : least(least), rises(rises) {}
  virtual ~CountGoal() = default;

  /// Called once for each closed set that reaches `least`, and for some that do not. Frequent sets
  /// with the same rows may share a call.
  virtual bool takes(Count) { return true; }
  /// The same for a table of sets, of which the first has the highest count. Clears the bits of
  /// those that are not taken.
  virtual void sift(std::span<std::uint64_t>, const std::uint16_t*) {}
  virtual void sift(std::span<std::uint64_t>, const std::uint32_t*) {}
  /// Whether it would take every frequent superset of a set with this count.
  virtual bool takes_all_from(Count) const { return false; }
  /// The worker has finished a share.
  virtual void settle() {}

  Count least;
  /// Whether `least` may. Workers would then disagree on all loops but the root's.
  const bool rises;
};

/// Gives a class's `sift_table` both widths of counts.
template <class Own>
class ChoosyGoal : public CountGoal {
 public:
  using CountGoal::CountGoal;
  void sift(std::span<std::uint64_t> sets, const std::uint16_t* counts) override {
    static_cast<Own*>(this)->sift_table(sets, counts);
  }
  void sift(std::span<std::uint64_t> sets, const std::uint32_t* counts) override {
    static_cast<Own*>(this)->sift_table(sets, counts);
  }
};

}  // namespace zdd::detail
