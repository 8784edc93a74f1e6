#pragma once

#include <bit>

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
  /// The same for the positions in `counts` whose bits are set. Returns the bits of those taken.
  virtual std::uint64_t takes_of(std::uint64_t bits, const std::uint16_t*) { return bits; }
  virtual std::uint64_t takes_of(std::uint64_t bits, const std::uint32_t*) { return bits; }
  /// The worker has finished a share.
  virtual void settle() {}

  Count least;
  /// Whether `least` may. Workers would then disagree on all loops but the root's.
  const bool rises;
};

/// Gives a final class its `takes_of`, with no virtual call for each set.
template <class Own>
class ChoosyGoal : public CountGoal {
 public:
  using CountGoal::CountGoal;
  std::uint64_t takes_of(std::uint64_t bits, const std::uint16_t* counts) override {
    return each(bits, counts);
  }
  std::uint64_t takes_of(std::uint64_t bits, const std::uint32_t* counts) override {
    return each(bits, counts);
  }

 private:
  std::uint64_t each(std::uint64_t bits, const auto* counts) {
    std::uint64_t taken = 0;
    for (; bits; bits &= bits - 1)
      taken |= -std::uint64_t{static_cast<Own*>(this)->takes(counts[std::countr_zero(bits)])} &
               bits & -bits;
    return taken;
  }
};

}  // namespace zdd::detail
