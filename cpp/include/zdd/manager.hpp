#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "zdd/family.hpp"

namespace zdd {

/// An arena for a chain of operations, whose families share their nodes and caches. An operation
/// on Family values builds a new diagram each time; here nothing is copied until `freeze`. Nodes
/// are freed when the manager and all its handles are gone. Use it from one thread at a time.
class Manager {
  struct State;

 public:
  /// A family in a manager, which it keeps alive. Two are equal exactly if their sets are.
  class Handle {
   public:
    /// Throws std::invalid_argument if `other` is of another manager.
    Handle combine(SetOperation operation, const Handle& other) const;
    Handle filter(const Constraints& constraints) const;
    Handle maximal() const;
    Handle minimal() const;
    Family freeze() const;

    Handle operator|(const Handle& other) const { return combine(SetOperation::unite, other); }
    Handle operator&(const Handle& other) const { return combine(SetOperation::intersect, other); }
    Handle operator-(const Handle& other) const { return combine(SetOperation::subtract, other); }
    Handle operator^(const Handle& other) const {
      return combine(SetOperation::symmetric_difference, other);
    }
    bool operator==(const Handle&) const = default;

   private:
    friend class Manager;
    Handle(std::shared_ptr<State> state, std::uint32_t node)
        : state_(std::move(state)), node_(node) {}

    std::shared_ptr<State> state_;
    std::uint32_t node_;
  };

  /// `order` has every item, from the root down. The timeout bounds each operation, and the memory
  /// budget the whole manager.
  explicit Manager(std::span<const Item> order, const Limits& limits = {});

  /// Throws std::invalid_argument if a set has an item that the order lacks.
  Handle add(const Family& family);
  /// All that were made so far.
  std::size_t node_count() const;

 private:
  std::shared_ptr<State> state_;
};

}  // namespace zdd
