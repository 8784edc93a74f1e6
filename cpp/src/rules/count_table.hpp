#pragma once

#include <vector>

#include "query/result.hpp"
#include "rules/rest.hpp"
#include "runtime/buffer.hpp"

namespace zdd::detail {

/// The counts of some sets and of their prefixes, as a trie from the highest item down. It leaves
/// out each item that is in all the rows of the prefix before it, and equal subtries are mostly
/// shared. So it is right only about the sets that it was made for.
class CountTable {
 public:
  /// A set. Its extensions by one item lie side by side, by ascending level, after a header whose
  /// `level` is their number and whose `count` is that of `most`.
  struct Entry {
    Level level;
    std::uint32_t header;
    Count count;
  };
  using Set = const Entry*;

  /// Finds a set's extensions by ascending levels.
  class Extensions {
   public:
    Extensions(const CountTable& table, Set set)
        : entries_(table.entries_.get()),
          singles_(set == table.root() ? table.singles_.data() : nullptr),
          set_(set),
          rest_{set->header + 1, set->header + 1 + entries_[set->header].level} {}

    Set set() const { return set_; }
    Set with(Level level) {
      if (singles_) return entries_ + singles_[level];
      return rest_.seek(entries_, level) ? entries_ + rest_.first : set_;
    }

   private:
    const Entry* entries_;
    const std::uint32_t* singles_;
    Set set_;
    Rest rest_;
  };

  CountTable(const Diagram& sets, const Origin& origin, Budget& budget);

  /// The empty set.
  Set root() const { return &entries_[size_ - 1]; }
  /// The set with one more item, below its own.
  Set with(Set set, Level level) const { return Extensions(*this, set).with(level); }
  /// Sets with the same id have the same count and the same extensions.
  std::uint32_t id(Set set) const {
    return set->header ? set->header : static_cast<std::uint32_t>(set - entries_.get());
  }
  /// The highest count among its sets that start with this one.
  Count most(Set set) const { return set->header ? entries_[set->header].count : set->count; }
  /// Each count that some set has, once.
  std::vector<Count> counts(Budget& budget) const;

 private:
  Holding holding_;
  Buffer<Entry>::Block entries_;
  std::size_t size_ = 0;
  std::vector<std::uint32_t> singles_;  // by level
};

}  // namespace zdd::detail
