// The two ways in which the column-wise miners hold a database and count in it. Both offer:
//
// - load(rows): the database of all rows.
// - enter(node): adds the node's item to the prefix if that stays frequent. leave() undoes it.
// - support(db): the count of the prefix, whose database is db.
// - merge(hi, lo): the database without its top item.
// - restrict(db, set): the database with no items outside a set.
// - tail_counts(db): the items of the database with their counts, by ascending level.
// - tail_support(db, tail): the count of the prefix with all items of the database.
// - annotate(count): the empty set with a count attached.
// - remember(db, mine): mine(), or its earlier result where the database alone decides it.
#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include "diagram/algebra.hpp"
#include "diagram/extremal.hpp"
#include "diagram/filter.hpp"
#include "search/query.hpp"

namespace zdd::detail {

inline bool carries_counts(Target target) {
  return target == Target::closed || target == Target::generators;
}

struct TailItem {
  Level level;
  Count count;
};

/// Finds the nodes of a diagram, children first.
class NodeLister {
 public:
  explicit NodeLister(Forest& forest)
      : forest_(forest), seen_in_(forest.budget()), ticker_(forest.budget()) {}

  const std::vector<NodeId>& operator()(NodeId f) {
    const std::size_t known = seen_in_.size();
    seen_in_.ensure(forest_.size());
    std::fill(seen_in_.data() + known, seen_in_.data() + seen_in_.size(), 0);
    ++round_;
    nodes_.clear();
    visit(f);
    ticker_.tick(4 * nodes_.size());
    return nodes_;
  }

 private:
  void visit(NodeId f) {
    if (forest_[f].level == 0 || std::exchange(seen_in_[f], round_) == round_) return;
    visit(forest_[f].hi);
    visit(forest_[f].lo);
    nodes_.push_back(f);
  }

  Forest& forest_;
  Buffer<std::uint64_t> seen_in_;
  std::uint64_t round_ = 0;
  std::vector<NodeId> nodes_;
  Ticker ticker_;
};

/// Section 3. The diagram holds only the maximal rows and proposes candidates; a bitmap of the rows
/// counts them. A closed set carries its count in binary, on variables below all the items.
class BitmapCounting {
 public:
  /// The levels that counts need.
  static Level support_levels(const Query& query) {
    return carries_counts(query.target)
               ? static_cast<Level>(std::bit_width(query.data.total_weight()))
               : 0;
  }

  BitmapCounting(const Query& query, Forest& forest)
      : query_(query),
        forest_(forest),
        words_(query.data.n_rows() / 64 + 1),
        bitmap_of_(forest.order()->height() + 1),
        bitmaps_(forest.budget()),
        prefixes_(forest.budget(), words_, ~std::uint64_t{0}),
        supports_{query.data.total_weight()},
        nodes_of_(forest),
        ticker_(forest.budget()) {}

  NodeId load(const SetList& rows) {
    std::size_t used = 0;
    for (Item item = 0; item < query_.data.n_items(); ++item)
      if (query_.data.item_counts()[item] >= query_.min_count)
        bitmap_of_[forest_.order()->level(item)] = std::exchange(used, used + words_);
    bitmaps_ = {forest_.budget(), used, 0};
    for (std::size_t row = 0; row < rows.size(); ticker_.tick(1 + 2 * rows[row++].size()))
      for (const Item item : rows[row])
        bitmaps_[bitmap_of_[forest_.order()->level(item)] + row / 64] |= std::uint64_t{1}
                                                                         << row % 64;
    return maximal(forest_, forest_.build(rows));
  }

  bool enter(Node node) {
    push(node.level);
    return supports_.back() >= query_.min_count || (leave(), false);
  }
  void leave() { supports_.pop_back(); }
  Count support(NodeId) const { return supports_.back(); }

  NodeId merge(NodeId hi, NodeId lo) { return union_max(forest_, hi, lo); }
  NodeId restrict(NodeId db, NodeId set) { return maximal(forest_, meet(forest_, db, set)); }

  std::vector<TailItem> tail_counts(NodeId db) {
    std::vector<TailItem> tail;
    for (const NodeId node : nodes_of_(db)) tail.push_back({forest_[node].level, 0});
    std::ranges::sort(tail, {}, &TailItem::level);
    tail.erase(std::ranges::unique(tail, {}, &TailItem::level).begin(), tail.end());
    for (TailItem& item : tail) {
      push(item.level);
      item.count = supports_.back();
      leave();
    }
    return tail;
  }

  Count tail_support(NodeId, NodeId tail) {
    const std::size_t depth = supports_.size();
    for (; tail != kUnit && supports_.back() >= query_.min_count; tail = forest_[tail].hi)
      push(forest_[tail].level);
    const Count count = supports_.back();
    supports_.resize(depth);
    return count;
  }

  NodeId annotate(Count count) {
    NodeId bits = kUnit;
    for (; count; count &= count - 1)
      bits = forest_.make(static_cast<Level>(std::countr_zero(count)) + 1, bits, kEmpty);
    return bits;
  }

  template <class Mine>
  NodeId remember(NodeId, Mine mine) {
    return mine();
  }
  std::uint64_t cache_hits() const { return 0; }

 private:
  /// support(prefix + x) = |bitmap(prefix) & bitmap(x)|
  void push(Level level) {
    ticker_.tick(2 + words_);
    const std::size_t depth = supports_.size();
    prefixes_.ensure((depth + 1) * words_);
    std::uint64_t* const rows = prefixes_.data() + depth * words_;
    const std::span<const Count> weights = query_.data.weights();
    Count count = 0;
    for (std::size_t w = 0; w < words_; ++w) {
      rows[w] = (rows - words_)[w] & bitmaps_[bitmap_of_[level] + w];
      if (weights.empty()) {
        count += static_cast<Count>(std::popcount(rows[w]));
      } else {
        for (std::uint64_t left = rows[w]; left; left &= left - 1)
          count += weights[64 * w + static_cast<std::size_t>(std::countr_zero(left))];
      }
    }
    supports_.push_back(count);
  }

  const Query& query_;
  Forest& forest_;
  std::size_t words_;
  std::vector<std::size_t> bitmap_of_;  // by level: where its words start
  Buffer<std::uint64_t> bitmaps_, prefixes_;
  std::vector<Count> supports_;  // of each prefix of the prefix
  NodeLister nodes_of_;
  Ticker ticker_;
};

/// Section 4. Edge weights give every count, so the database alone decides its patterns.
class WeightCounting {
 public:
  static Level support_levels(const Query&) { return 0; }

  WeightCounting(const Query& query, Forest& forest)
      : query_(query),
        forest_(forest),
        results_(forest.budget()),
        paths_(forest.budget()),
        counts_(forest.order()->height() + 1),
        nodes_of_(forest) {}

  NodeId load(const SetList& rows) { return forest_.build_weighted(rows, query_.data.weights()); }

  bool enter(Node node) { return forest_.total(node.hi) >= query_.min_count; }
  void leave() {}
  Count support(NodeId db) { return forest_.total(db); }

  NodeId merge(NodeId hi, NodeId lo) { return add(forest_, hi, lo); }
  NodeId restrict(NodeId db, NodeId set) { return projected(forest_, db, set); }

  /// Each path to a node brings the weight of its 1-edge to its item.
  std::vector<TailItem> tail_counts(NodeId db) {
    const std::vector<NodeId>& nodes = nodes_of_(db);
    paths_.ensure(forest_.size());
    for (const NodeId id : nodes) paths_[id] = paths_[forest_[id].hi] = paths_[forest_[id].lo] = 0;
    paths_[db] = 1;
    std::vector<TailItem> tail;
    for (auto id = nodes.rbegin(); id != nodes.rend(); ++id) {
      const Node node = forest_[*id];
      if (counts_[node.level] == 0) tail.push_back({node.level, 0});
      counts_[node.level] += paths_[*id] * forest_.total(node.hi);
      paths_[node.hi] += paths_[*id];
      paths_[node.lo] += paths_[*id];
    }
    for (TailItem& item : tail) item.count = std::exchange(counts_[item.level], 0);
    std::ranges::sort(tail, {}, &TailItem::level);
    return tail;
  }

  Count tail_support(NodeId db, NodeId tail) {
    return forest_.total(supersets_of(forest_, db, tail));
  }

  NodeId annotate(Count count) { return forest_.leaf(count); }

  template <class Mine>
  NodeId remember(NodeId db, Mine mine) {
    if (const std::size_t known = results_.size(); db >= known) {
      results_.ensure(forest_.size());
      std::fill(results_.data() + known, results_.data() + results_.size(), kEmpty);
    }
    if (results_[db] != kEmpty) return ++hits_, results_[db];
    const NodeId sets = mine();
    return results_[db] = sets;
  }
  std::uint64_t cache_hits() const { return hits_; }

 private:
  const Query& query_;
  Forest& forest_;
  Buffer<NodeId> results_;  // by database; a frequent prefix never has an empty result
  std::uint64_t hits_ = 0;
  Buffer<Count> paths_;
  std::vector<Count> counts_;  // by level; all 0 between calls
  NodeLister nodes_of_;
};

}  // namespace zdd::detail
