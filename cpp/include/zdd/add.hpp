// Salleb and Vrain's BoolLoader. It needs a CUDD library: see third_party/cudd/README.md.
#pragma once

#include <memory>
#include <string>

#include "zdd/dataset.hpp"
#include "zdd/family.hpp"

namespace zdd {

namespace detail {
class CuddManager;
}

/// An immutable algebraic decision diagram in CUDD that maps each row to its multiplicity. Leaves
/// are doubles, so the total weight is at most 2^53. Copies share the diagram.
class Add {
 public:
  explicit Add(std::shared_ptr<const detail::CuddManager> manager) : manager_(std::move(manager)) {}

  /// Leaves included, as CUDD counts them.
  std::uint64_t node_count() const;
  /// The variables' items from the root down.
  std::vector<Item> order() const;
  /// How often exactly this row occurs.
  Count operator[](std::span<const Item> row) const;
  /// The total weight of the rows that hold `items`.
  Count count(std::span<const Item> items, const Limits& limits = {}) const;
  /// The distinct rows with their weights.
  Dataset to_dataset(const Limits& limits = {}) const;
  /// Children first, up to the root. Position 0 is the leaf 0, whether or not it is reached.
  std::vector<NodeView> nodes() const;
  /// The same function after sifting every variable.
  Add reorder(const Limits& limits = {}) const;

 private:
  std::shared_ptr<const detail::CuddManager> manager_;
};

struct AddOptions {
  /// It may list items that never occur. Each is a variable.
  ItemOrder order = {ItemOrder::Rule::item};
  /// The paper's way, one row at a time. The default builds bottom-up, which is much quicker.
  bool stream = false;
  /// Where to look for CUDD when it is nowhere else.
  std::string last_resort_library = {};
};

/// Refuses an ADD that would not fit the memory budget before building any of it.
Add load_add(const Dataset& data, const AddOptions& options = {}, const Limits& limits = {});

/// The paper's BDT2BDD, for rows that arrive in parts. After an exception it cannot go on.
class AddStream {
 public:
  /// `order` has every item, from the root down.
  explicit AddStream(std::vector<Item> order, const std::string& last_resort_library = {},
                     const Limits& limits = {});
  ~AddStream();

  /// No `weights` means all 1.
  void push(const SetList& rows, std::span<const Count> weights = {});
  /// Ends the stream.
  Add finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace zdd
