#include "rules/count_table.hpp"

#include <ranges>
#include <unordered_set>

#include "query/row_stack.hpp"

namespace zdd::detail {
namespace {

using Entry = CountTable::Entry;

/// Narrows the rows once for each set of the trie. An item that is left out gives a set the nodes
/// of both its edges to serve, so a set has a heap of nodes, the highest first.
class Builder {
 public:
  Builder(const Diagram& sets, const Origin& origin, Budget& budget)
      : sets_(sets),
        rows_(origin.data, sets, origin.least_count, budget),
        entries_(budget),
        by_content_(budget, 1 << 14),
        by_rows_(budget, 1 << 12),
        ticker_(budget) {}

  /// The entries, of which the root is the last, and their number.
  std::pair<Buffer<Entry>::Block, std::size_t> run() {
    add({});  // the header of no extensions
    wait_for(sets_.root, 0);
    add({0, header_of(0), rows_.count()});
    return {entries_.release(), size_};
  }

 private:
  void add(Entry entry) {
    if (size_ == UINT32_MAX / 2) throw MemoryLimitError("rules cannot have more than 2^31 counts");
    entries_.ensure(size_ + 1);
    entries_[size_++] = entry;
  }

  void wait_for(NodeId f, std::size_t heap) {
    if (f == kEmpty) return;
    waiting_.push_back(pack(sets_[f].level, f));
    if (waiting_.size() > heap + 1) std::push_heap(waiting_.begin() + heap, waiting_.end());
  }
  Level top_level(std::size_t heap) const {
    return waiting_.size() > heap ? static_cast<Level>(waiting_[heap] >> 32) : 0;
  }

  /// Replaces the heap's highest nodes by their 0-children, and leaves their 1-children in
  /// `taken_`.
  void take_level(Level level, std::size_t heap) {
    taken_.clear();
    for (NodeId last = kEmpty; top_level(heap) == level; ticker_.tick(8)) {
      const auto f = static_cast<NodeId>(waiting_[heap]);
      if (waiting_.size() > heap + 1) std::pop_heap(waiting_.begin() + heap, waiting_.end());
      waiting_.pop_back();
      if (f == std::exchange(last, f)) continue;
      taken_.push_back(sets_[f].hi), wait_for(sets_[f].lo, heap);
    }
  }

  /// Of the rows' prefix, for the nodes that wait from `heap` on. It takes those away.
  std::uint32_t header_of(std::size_t heap) {
    const bool has_extensions = top_level(heap) > 0 && rows_.count() > 0;
    std::uint32_t header = 0;
    if (const auto rows = rows_.few_rows(); has_extensions && rows && waiting_.size() == heap + 1) {
      const Cache<2>::Key key = {*rows, static_cast<NodeId>(waiting_[heap])};
      const auto known = by_rows_.find(key);
      header = known ? *known : by_rows_.remember(key, extend(heap));
    } else if (has_extensions) {
      header = extend(heap);
    }
    waiting_.resize(heap);
    return header;
  }

  bool has_single_items(NodeId f) const {
    while (sets_[f].hi == kUnit) f = sets_[f].lo;
    return f <= kUnit;
  }

  std::uint32_t extend(std::size_t heap) {
    const Count count = rows_.count();
    const std::size_t first = found_.size();
    Count most = 0;
    if (waiting_.size() == heap + 1 && has_single_items(static_cast<NodeId>(waiting_[heap])))
      rows_.expect_last_items();
    for (Level level; (level = top_level(heap)) > 0 && !rows_.is_settled(level); rows_.leave()) {
      take_level(level, heap);
      rows_.enter(level);
      const std::size_t its_heap = rows_.count() == count ? heap : waiting_.size();
      for (const NodeId hi : taken_)
        if (hi != kUnit || rows_.count() == count) wait_for(hi, its_heap);
      if (rows_.count() == count) continue;
      const bool is_member = std::ranges::find(taken_, kUnit) != taken_.end();
      if (is_member && waiting_.size() > its_heap) wait_for(kUnit, its_heap);
      const Entry entry = {level, waiting_.size() > its_heap ? header_of(its_heap) : 0,
                           rows_.count()};
      most = std::max(most, entry.header ? entries_[entry.header].count : entry.count);
      found_.push_back(entry);
    }
    const auto size = static_cast<Level>(found_.size() - first);
    found_.push_back({size, 0, waiting_.size() > heap ? count : most});
    const std::uint32_t header = shared(std::span(found_).subspan(first), count);
    found_.resize(first);
    return header;
  }

  /// Where the entries are, in reverse, of a set with this count.
  std::uint32_t shared(std::span<const Entry> found, Count count) {
    std::uint64_t hash = 0;
    for (const Entry& entry : found)
      hash = std::rotl(hash, 7) + mix(pack(entry.level, entry.header), entry.count);
    const Cache<2>::Key key = {{hash, count}, 1};
    const auto are_equal = [](const Entry& a, const Entry& b) {
      return !std::memcmp(&a, &b, sizeof a);
    };
    if (const auto known = by_content_.find(key))
      if (std::equal(found.rbegin(), found.rend(), &entries_[*known], are_equal)) return *known;
    const std::uint32_t header = size_;
    for (const Entry& entry : found | std::views::reverse) add(entry);
    return by_content_.remember(key, header);
  }

  const Diagram& sets_;
  RowStack rows_;
  Buffer<Entry> entries_;
  std::uint32_t size_ = 0;
  Cache<2> by_content_, by_rows_;
  std::vector<std::uint64_t> waiting_;  // levels with nodes: a heap for each set along the path
  std::vector<NodeId> taken_;
  std::vector<Entry> found_;  // the extensions of each set along the path
  Ticker ticker_;
};

}  // namespace

CountTable::CountTable(const Diagram& sets, const Origin& origin, Budget& budget) {
  std::tie(entries_, size_) = with_stack(budget, recursion_bytes(sets.order->height()),
                                         [&] { return Builder(sets, origin, budget).run(); });
  holding_ = budget.hold(size_ * sizeof(Entry));
  singles_.assign(sets.order->height() + 1, static_cast<std::uint32_t>(size_ - 1));
  for (std::uint32_t header = root()->header, at = header + entries_[header].level; at > header;
       --at)
    singles_[entries_[at].level] = at;
}

std::vector<Count> CountTable::counts(Budget& budget) const {
  std::unordered_set<Count> found;
  Charge charge(budget);
  Ticker ticker(budget);
  for (const Entry& entry : std::span(entries_.get(), size_)) {
    if (entry.count > 0) found.insert(entry.count);
    if (ticker.tick(4)) charge.set(48 * found.size());
  }
  return {found.begin(), found.end()};
}

}  // namespace zdd::detail
