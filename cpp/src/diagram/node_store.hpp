#pragma once

#include <algorithm>

#include "diagram/node.hpp"
#include "runtime/buffer.hpp"

namespace zdd::detail {

/// Hash-consed nodes, children before parents. Nothing is freed until the store is dropped.
///
/// Most nodes of a mined diagram are the only parent of their younger child. That child remembers
/// its first such parent, and the unique table holds the rest, so building on a node that was just
/// made touches no table.
class NodeStore {
 public:
  explicit NodeStore(Budget& budget);

  NodeId make(Level level, NodeId hi, NodeId lo) {
    if (hi == kEmpty) return lo;
    const NodeId younger = std::max(hi, lo);
    const NodeId parent = slots_[younger].first_parent;
    if (parent == kEmpty) {
      const NodeId made = append({level, hi, lo});
      return slots_[younger].first_parent = made;
    }
    return holds(parent, {level, hi, lo}) ? parent : find_or_add({level, hi, lo});
  }

  /// Starts to fetch what `make` will read. A large store's time is that of its cache misses, so
  /// those who know several nodes ahead let them overlap.
  void expect(Level level, NodeId hi, NodeId lo) const {
    __builtin_prefetch(&slots_[std::max(hi, lo)]);
    __builtin_prefetch(&table_[hash_of({level, hi, lo}) >> shift_]);
  }

  /// Stacks `count` nodes on `f`, the newest node, so that all are new and none is looked up. Each
  /// has the one before as its 1-child and, if `has_both`, as its 0-child too. `level_at(i, id)`
  /// is told each one's number, and gives its level.
  template <bool has_both>
  NodeId stack(NodeId f, std::size_t count, auto level_at) {
    while (size_ + count > slots_.size()) grow_slots();
    Slot* const slots = slots_.data();
    for (std::size_t i = 0; i < count; ++i, ++f) {
      slots[f].first_parent = f + 1;
      slots[f + 1] = {{level_at(i, f + 1), f, has_both ? f : kEmpty}, kEmpty};
    }
    size_ += count;
    return f;
  }

  /// A leaf unlike any other. The caller keeps its weight.
  NodeId add_leaf() { return append({0, kUnit, kEmpty}); }

  Node operator[](NodeId id) const { return slots_[id].node; }
  /// The sinks included.
  std::size_t size() const { return size_; }

 private:
  struct Slot {
    Node node;
    NodeId first_parent;
  };
  struct Entry {
    std::uint32_t hash;
    NodeId id;  // kEmpty in a free entry
  };

  static std::uint32_t hash_of(Node node) {
    return static_cast<std::uint32_t>(mix(pack(node.hi, node.lo), node.level) >> 32);
  }

  bool holds(NodeId id, Node node) const {
    const Node& held = slots_[id].node;
    return ((held.level ^ node.level) | (held.hi ^ node.hi) | (held.lo ^ node.lo)) == 0;
  }

  NodeId append(Node node) {
    if (size_ == slots_.size()) [[unlikely]]
      grow_slots();
    slots_[size_] = {node, kEmpty};
    return static_cast<NodeId>(size_++);
  }

  NodeId find_or_add(Node node) {
    const std::uint32_t hash = hash_of(node);
    std::size_t at = hash >> shift_;
    for (; table_[at].id != kEmpty; at = (at + 1) & (table_.size() - 1))
      if (table_[at].hash == hash && holds(table_[at].id, node)) return table_[at].id;
    if (free_entries_ == 0) [[unlikely]] {
      grow_table();  // first, so that a refusal leaves the store as it was
      return find_or_add(node);
    }
    const NodeId made = append(node);
    table_[at] = {hash, made};
    --free_entries_;
    return made;
  }

  void grow_slots();
  void grow_table();

  Budget* budget_;
  Buffer<Slot> slots_;
  std::size_t size_ = 0;
  Buffer<Entry> table_;  // open addressing, indexed by the top bits of the hash
  unsigned shift_;
  std::size_t free_entries_;
};

}  // namespace zdd::detail
