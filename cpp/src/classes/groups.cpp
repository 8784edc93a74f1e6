#include "classes/groups.hpp"

#include <bit>
#include <numeric>

#include "data/item_order.hpp"

namespace zdd::detail {
namespace {

/// `weigh(is_first, weight)` gives each row's new weight. Without `reweighs` they must stay.
Dataset joined(const Dataset& first, const Dataset& second, bool reweighs, const auto& weigh,
               Budget& budget) {
  const std::size_t n_rows = first.n_rows() + second.n_rows(),
                    n_entries = first.rows().items.size() + second.rows().items.size();
  budget.require_room(n_entries * sizeof(Item) + 16 * n_rows);
  const bool has_weights = reweighs || !first.weights().empty() || !second.weights().empty();
  SetList rows;
  std::vector<Count> weights;
  make_room(rows.items, n_entries, budget);
  make_room(rows.offsets, n_rows, budget);
  make_room(weights, has_weights * n_rows, budget);
  Ticker ticker(budget);
  for (const bool is_first : {true, false}) {
    const Dataset& data = is_first ? first : second;
    const std::size_t before = rows.items.size();
    const Item* const items = data.rows().items.data();
    ticker.in_parts(data.rows().items.size(), [&](std::size_t from, std::size_t to) {
      rows.items.insert(rows.items.end(), items + from, items + to);
    });
    for (std::size_t row = 0; row < data.n_rows(); ++row, ticker.tick()) {
      rows.offsets.push_back(before + data.rows().offsets[row + 1]);
      if (has_weights) weights.push_back(weigh(is_first, data.weight(row)));
    }
  }
  const Dataset& wider = first.n_items() < second.n_items() ? second : first;
  std::vector<std::uint64_t> labels(wider.n_items());
  for (Item code = 0; code < labels.size(); ++code) labels[code] = wider.label(code);
  return Dataset(std::move(rows), std::move(weights), std::move(labels), budget.limits());
}

}  // namespace

Dataset pooled(const Dataset& cases, const Dataset& controls, Budget& budget) {
  return joined(cases, controls, false, [](bool, Count weight) { return weight; }, budget);
}

bool Packed::fit(const Dataset& hits, const Dataset& misses) {
  const auto bits = std::bit_width(hits.total_weight() + misses.total_weight()) +
                    std::bit_width(misses.total_weight());
  return bits < 64 && !(kStress && hits.n_rows() % 4 == 3);
}

Packed::Packed(const Dataset& hits, const Dataset& misses, Budget& budget, bool bounds_rows)
    : apart_([&]() -> std::optional<Apart> {
        if (fit(hits, misses)) return std::nullopt;
        return Apart{{hits, budget},
                     {misses, budget},
                     hits.weights().empty() ? 1 : std::ranges::max(hits.weights())};
      }()),
      shift_(
          static_cast<unsigned>(std::bit_width(apart_ ? misses.n_rows() : misses.total_weight()))),
      bounds_rows_(bounds_rows),
      rows_(joined(
          hits, misses, true,
          [&](bool is_hit, Count weight) {
            if (apart_) weight = 1;
            return (is_hit || bounds_rows ? weight << shift_ : 0) + (is_hit ? 0 : weight);
          },
          budget)) {}

Count Packed::threshold(Count hits) const {
  if (apart_) hits = (hits - 1) / apart_->heaviest_hit + 1;
  return hits > rows_.total_weight() >> shift_ ? UINT64_MAX : hits << shift_;
}

Extension Packed::count(Level level, std::span<const Item> set, Ticker& ticker) const {
  const Count hits = apart_->hits.count(set, ticker);
  return {level, hits, hits + apart_->misses.count(set, ticker)};
}

Root::Root(const Scope& scope, const Order& order, Budget& budget) {
  const Count least = scope.packed.threshold(scope.least_hits);
  std::vector<Item> items = frequent_items(scope.packed.rows(), order.from_root(), least);
  std::erase_if(items, [&](Item item) { return !scope.is_allowed[item]; });
  if (items.empty()) return;
  owner = ZDD_DISPATCH(make_narrower)(least, budget);
  owner->aim(least, scope.longest);
  db = owner->load_root(scope.packed.rows(), order, std::move(items));
}

KernelCounter::KernelCounter(const Scope& scope, const Order& order, const Database& root,
                             Budget& budget)
    : scope_(scope),
      order_(order),
      narrower_(ZDD_DISPATCH(make_narrower)(1, budget)),
      frames_({{root, {}}}),
      ticker_(budget) {}

Extension KernelCounter::extension(const Database& db, std::uint32_t item) {
  if (scope_.packed.has_weights()) return scope_.packed.unpack(db.levels[item], db.counts[item]);
  path_.push_back(order_.item(db.levels[item]));
  const Extension counted = scope_.packed.count(db.levels[item], path_, ticker_);
  path_.pop_back();
  return counted;
}

void KernelCounter::extend(std::span<const Branch> siblings, Count least,
                           std::vector<Extension>& out) {
  if (siblings.empty()) {
    for (std::uint32_t item = 0; item < frames_[0].db.open; ++item)
      if (const Extension own = extension(frames_[0].db, item); own.hits >= scope_.least_hits)
        out.push_back(own);
    return;
  }
  const Database parent = frames_.back().db;
  const Level* const entered =
      std::lower_bound(parent.levels, parent.levels + parent.open, entered_);
  Database& db = frames_.emplace_back(Frame{{}, narrower_->arena().mark()}).db;
  const auto pivot = static_cast<std::uint32_t>(entered - parent.levels);
  const Count threshold = scope_.packed.threshold(least);
  if (parent.counts[pivot] < threshold) return;
  narrower_->aim(threshold, scope_.longest - path_.size());
  narrower_->narrow(parent, pivot, db);
  ticker_.tick(8 + siblings.size() / 4);
  auto sibling = siblings.begin();
  for (std::uint32_t item = 0; item < db.open; ++item) {
    while (sibling != siblings.end() && sibling->level < db.levels[item]) ++sibling;
    if (sibling == siblings.end()) break;
    if (sibling->level != db.levels[item] || !sibling->leads_on) continue;
    if (const Extension own = extension(db, item); own.hits >= least && own.rows < sibling->rows)
      out.push_back(own);
  }
}

}  // namespace zdd::detail
