#pragma once

#include <optional>

#include "diagram/walk.hpp"
#include "query/row_form.hpp"
#include "query/row_stack.hpp"
#include "zdd/cursor.hpp"

namespace zdd::detail {

/// The engine's cursor: a walk over the diagram with the rows following it, or a stored listing.
/// After an exception it can go on from the same set.
class Lister {
 public:
  Lister(SharedDiagram diagram, Budget& budget)
      : diagram_(std::move(diagram)), walk_(*diagram_), ticker_(budget) {}

  Lister(const Patterns& patterns, Budget& budget)
      : Lister(patterns.result().family.diagram(), budget) {
    const Result& result = patterns.result();
    listing_ = result.listing;
    if (result.row_form) {
      shared_items_.emplace(result.data, diagram_->order);
    } else if (!listing_) {
      rows_.emplace(result.data, *diagram_, result.least_count, budget);
    }
  }

  std::optional<Pattern> next() {
    ticker_.tick(work_);
    Pattern pattern;
    if (listing_) {
      if (position_ == listing_->size()) return std::nullopt;
      pattern = {listing_->sets[position_], listing_->counts[position_]};
      ++position_;
    } else if (shared_items_) {
      if (!walk_.next(*shared_items_)) return std::nullopt;
      pattern = {shared_items_->items(), walk_.items().size()};
    } else {
      if (!(rows_ ? walk_.next(*rows_) : walk_.next())) return std::nullopt;
      pattern = {walk_.sorted_items(), rows_ ? rows_->count() : walk_.weight()};
    }
    work_ = 4 + pattern.items.size();
    return pattern;
  }

  /// Skips the next `sets` sets. `sizes` has the size of each node of the diagram.
  void skip(std::uint64_t sets, const std::vector<std::uint64_t>& sizes) {
    position_ += sets;
    if (rows_) walk_.skip(sets, sizes, *rows_);
    if (shared_items_) walk_.skip(sets, sizes, *shared_items_);
  }

 private:
  SharedDiagram diagram_;
  Walk walk_;
  std::optional<RowStack> rows_;
  std::optional<SharedItems> shared_items_;
  std::shared_ptr<const Batch> listing_;
  std::size_t position_ = 0, work_ = 0;
  Ticker ticker_;
};

}  // namespace zdd::detail
