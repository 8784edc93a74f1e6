// What a Patterns holds. The three forms are in by_items.cpp, ranked.cpp and by_rows.cpp.
#pragma once

#include <memory>
#include <optional>

#include "diagram/diagram.hpp"
#include "zdd/cursor.hpp"

namespace zdd::detail {

/// What gives sets their counts.
struct Origin {
  Dataset data;
  Count min_count;
  /// No member's count is below this, so rows need not be followed for items that are rarer.
  Count least_count;
  Stats stats = {};

  /// For members that are known to reach `count`.
  Origin reaching(Count count) const {
    return {data, min_count, std::max(least_count, count), stats};
  }
};

/// The engine's cursor. After an exception it can go on from the same set.
class Lister {
 public:
  virtual ~Lister() = default;
  virtual std::optional<Pattern> next() = 0;
  /// Skips the next `sets` sets. `sizes` has the size of each node of the diagram.
  virtual void skip(std::uint64_t sets, const std::vector<std::uint64_t>& sizes) = 0;
};

/// What a saved file has of a result, beside its origin and its diagram.
struct Stored {
  enum class Form : std::uint64_t { by_items, all_frequent, ranked, by_rows } form;
  const Order* item_order = nullptr;
  const Batch* listing = nullptr;
};

class Forest;
class Result;
using SharedResult = std::shared_ptr<const Result>;

/// Immutable sets with counts. Queries mean what those of Patterns do, and their arguments are
/// valid.
class Result : public std::enable_shared_from_this<Result> {
 public:
  Result(Family paths, Origin origin) : paths(std::move(paths)), origin(std::move(origin)) {}
  virtual ~Result() = default;

  /// A path for each member. In `over_items` those are the members themselves.
  const Family paths;
  const Origin origin;
  const Diagram& diagram() const { return *paths.diagram(); }

  /// The same members in the same order. It lives as long as this does.
  virtual const Result& over_items(Budget& budget) const = 0;
  /// The members of some of the paths, in this form and order.
  virtual SharedResult part(const Family& some, Origin origin, Budget& budget) const = 0;
  /// The members of `other`, which has the same rows, as paths like its own, if that spares a
  /// conversion. Unless `needs_all`, it may leave out those that cannot be members here.
  virtual std::optional<Family> as_own_paths(const Result&, bool /*needs_all*/, Budget&) const {
    return std::nullopt;
  }
  virtual const SharedOrder& item_order() const = 0;
  virtual Stored stored() const = 0;

  /// The result must outlive it.
  virtual std::unique_ptr<Lister> lister(Budget& budget) const = 0;
  /// About the most items that a member has.
  virtual std::size_t longest(Budget& budget) const = 0;
  virtual bool contains(std::span<const Item> items) const = 0;
  virtual std::map<std::size_t, Natural> by_length(Budget& budget) const = 0;
  virtual std::map<Item, Natural> by_item(Budget& budget) const = 0;
  virtual std::map<Count, Natural> by_count(Budget& budget) const = 0;

  virtual SharedResult filter(const Constraints& constraints, Count least,
                              Budget& budget) const = 0;
  virtual SharedResult only(Target target, Budget& budget) const = 0;
  virtual SharedResult top(std::uint64_t k, Budget& budget) const = 0;
  virtual SharedResult slice(const Natural& first, const Natural& last, Budget& budget) const;
  /// The members at `positions`, in the order of their listing.
  virtual Batch at(const std::vector<Natural>& positions, Budget& budget) const;

  Batch list_all(Budget& budget) const;
  /// Without the members that no row has, as some contrasts are.
  SharedResult occurring(Budget& budget) const;
};

/// `are_all_frequent` says that they are all sets that reach `least_count`, the empty one aside.
SharedResult by_items(Family sets, Origin origin, bool are_all_frequent = false);

/// Sets that are listed in an order of their own. `sets` has the same ones.
SharedResult ranked(Batch listing, Family sets, Origin origin, Budget& budget);
SharedResult ranked(Batch listing, const SharedOrder& order, Origin origin, Budget& budget);

/// Closed sets, each given as the set of its rows.
SharedResult by_rows(Family row_sets, Origin origin, SharedOrder item_order);
inline constexpr std::size_t kMostRowsInRowForm = 1024;
/// Those of some sets of rows that weigh `least` or more.
NodeId reaching_count(Forest& forest, NodeId row_sets, const Dataset& data, Count least);
/// Each of `items` as the set of its rows.
SetList transposed(const Dataset& data, std::span<const Item> items, Budget& budget);

/// Lists a plain or a weighted diagram, whose weights are then the counts.
std::unique_ptr<Lister> make_lister(const Diagram& diagram, Budget& budget);

}  // namespace zdd::detail
