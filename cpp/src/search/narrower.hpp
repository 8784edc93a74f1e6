#pragma once

#include <memory>
#include <vector>

#include "diagram/order.hpp"
#include "runtime/arena.hpp"
#include "runtime/dispatch.hpp"
#include "search/database.hpp"
#include "search/histogram.hpp"
#include "zdd/dataset.hpp"

namespace zdd::detail {

/// The kernels of one instruction set, for code that is compiled once and needs counts.
class Narrower {
 public:
  virtual ~Narrower() = default;
  /// Later databases keep the items that reach `min_count`, and serve sets of up to `room` more
  /// items.
  virtual void aim(Count min_count, std::size_t room) = 0;
  /// `items` are frequent, and ascend by level.
  virtual Database load_root(const Dataset& data, const Order& order, std::vector<Item> items) = 0;
  /// Fills `child` with the rows of `db` that hold `item`, and the items below it.
  virtual void narrow(const Database& db, std::uint32_t item, Database& child) = 0;
  /// Adds every frequent set of `db`, the empty one too. There must be fewer than 2^64.
  virtual void tally(const Database& db, Histogram<std::uint64_t>& histogram) = 0;
  virtual Arena& arena() = 0;
};

ZDD_DECLARE_PER_LEVEL(std::unique_ptr<Narrower> make_narrower(Count min_count, Budget& budget))

}  // namespace zdd::detail
