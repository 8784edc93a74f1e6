#pragma once

#include "classes/margins.hpp"
#include "query/row_stack.hpp"

namespace zdd::detail {

/// Follows a diagram's paths in the cases and in all rows at once.
class TwoCountStack {
 public:
  /// Every set reaches `least_hits`, and `least_rows`, which is not 0.
  TwoCountStack(const Dataset& cases, const Dataset& all, const Diagram& diagram, Count least_hits,
                Count least_rows, Budget& budget)
      : cases_(cases, diagram, least_hits, budget), all_(all, diagram, least_rows, budget) {}

  Count hits() const { return cases_.count(); }
  Count misses() const { return all_.count() - cases_.count(); }

  void enter(Level level) { cases_.enter(level), all_.enter(level); }
  void leave() { cases_.leave(), all_.leave(); }
  bool is_settled(Level level) { return all_.is_settled(level); }
  std::uint64_t rows_id() { return all_.rows_id(); }

 private:
  RowStack cases_, all_;
};

}  // namespace zdd::detail
