#include "zdd/patterns.hpp"

#include <algorithm>

#include "diagram/filter.hpp"
#include "diagram/fold.hpp"
#include "diagram/position.hpp"
#include "query/counted.hpp"
#include "query/parallel_listing.hpp"
#include "runtime/growing.hpp"
#include "zdd/mine.hpp"

namespace zdd {

using namespace detail;

namespace {

Family family_of(const SetList& sets, const SharedOrder& order, Budget& budget) {
  return Family(derive(order, budget, [&](Forest& forest) { return forest.build(sets); }));
}

/// `kept` is a subfamily. A stored listing keeps its order.
Patterns keep(const Result& result, const Family& kept, const Limits& limits) {
  Result part = result.part(kept);
  if (!result.listing) return share(part);
  Budget budget(limits);
  const Charge charge(budget, result.listing->capacity_bytes());
  Ticker ticker(budget);
  const auto listing = std::make_shared<Batch>();
  for (std::size_t i = 0; i < result.listing->size(); ++i, ticker.tick(64))
    if (kept.contains(result.listing->sets[i]))
      append(*listing, result.listing->sets[i], result.listing->counts[i], budget);
  part.listing = listing;
  return share(part);
}

/// `add(sizes, items)` counts a set under keys up to the number of items.
template <class Key, class Add>
std::map<Key, Natural> tally_by_listing(const Patterns& patterns, const Limits& limits, Add add) {
  using Sizes = std::vector<std::uint64_t>;
  Budget budget(limits);
  std::map<Key, Natural> total;
  list_in_parts<Sizes>(
      patterns, budget,
      [&](Sizes& part, Pattern pattern) {
        part.resize(patterns.data().n_items() + 1);
        add(part, pattern.items);
      },
      [&](Sizes& part) {
        for (Key key = 0; key < part.size(); ++key)
          if (part[key] > 0) total[key] += std::exchange(part[key], 0);
      });
  return total;
}

}  // namespace

Result Result::part(Family sets) const {
  Result result = {std::move(sets), data, min_count, least_count, stats};
  if (row_form) result.row_form = std::make_shared<RowForm>(row_form->item_order);
  return result;
}

Result Result::part(Batch listed, Budget& budget) const {
  const SharedOrder& order = row_form ? row_form->item_order : family.diagram()->order;
  Result result = {family_of(listed.sets, order, budget), data, min_count, least_count, stats};
  if (listed.size() > 0) result.least_count = std::ranges::min(listed.counts);
  result.listing = std::make_shared<const Batch>(std::move(listed));
  return result;
}

const Dataset& Patterns::data() const { return result_->data; }
Count Patterns::min_count() const { return result_->min_count; }
const Stats& Patterns::stats() const { return result_->stats; }
const Family& Patterns::family(const Limits& limits) const {
  return over_items(*this, limits).result().family;
}
std::span<const Item> Patterns::order() const {
  return result_->row_form ? result_->row_form->item_order->from_root() : result_->family.order();
}
Natural Patterns::size(const Limits& limits) const { return result_->family.size(limits); }
bool Patterns::empty() const { return result_->family.empty(); }
std::size_t Patterns::node_count() const { return result_->family.node_count(); }
bool Patterns::contains(std::span<const Item> items) const {
  return result_->row_form ? row_sets_contain(*result_, items) : result_->family.contains(items);
}

std::map<std::size_t, Natural> Patterns::by_length(const Limits& limits) const {
  if (!result_->row_form) return result_->family.by_length(limits);
  return tally_by_listing<std::size_t>(
      *this, limits, [](auto& sizes, std::span<const Item> items) { ++sizes[items.size()]; });
}

std::map<Item, Natural> Patterns::by_item(const Limits& limits) const {
  if (!result_->row_form) return result_->family.by_item(limits);
  return tally_by_listing<Item>(*this, limits, [](auto& sizes, std::span<const Item> items) {
    for (const Item item : items) ++sizes[item];
  });
}

Patterns Patterns::filter(const Constraints& constraints, Count least_count,
                          const Limits& asked) const {
  const Limits limits = with_one_timeout(asked);
  if (least_count != 0 && least_count < min_count())
    throw std::invalid_argument("min_count " + std::to_string(least_count) + " is below the " +
                                std::to_string(min_count()) +
                                " that these sets were mined at; mine again");
  if (result_->row_form) {
    const auto kept = filter_row_sets(*result_, constraints, least_count, limits);
    return kept ? share(*kept)
                : over_items(filter({.include = constraints.include,
                                     .exclude = constraints.exclude,
                                     .within = constraints.within},
                                    least_count, limits),
                             limits)
                      .filter(constraints, 0, limits);
  }
  const Result& result = *result_;
  const Diagram& diagram = *result.family.diagram();
  Budget budget(limits);
  const Family kept(derive(diagram.order, budget, [&](Forest& forest) {
    const NodeId f = constrain(forest, diagram, constraints);
    if (least_count <= result.least_count) return f;
    RowStack rows(result.data, diagram, result.least_count, budget);
    return with_count_at_least(forest, f, rows, least_count);
  }));
  Result part = keep(result, kept, limits).result();
  part.least_count = std::max(result.least_count, least_count);
  return share(part);
}

Patterns Patterns::only(Target target, const Limits& asked) const {
  const Limits limits = with_one_timeout(asked);
  if (target == Target::frequent || empty()) return *this;
  if (result_->row_form) {
    if (target == Target::closed) return *this;
    if (target == Target::maximal) {
      const Result all =
          mine(data(), {.target = target, .min_count = min_count()}, limits).result();
      if (all.row_form)
        return share(
            result_->part(result_->family.combine(SetOperation::intersect, all.family, limits)));
    }
    return over_items(*this, limits).only(target, limits);
  }
  // Mine just enough to judge the members: their items, and no longer sets than they have.
  const Family& members = family(limits);
  Budget budget(limits);
  const Count threshold = target == Target::maximal ? min_count() : result_->least_count;
  const std::span<const Item> order = members.order();
  const Patterns found =
      mine(data(),
           {.target = target,
            .min_count = threshold,
            .constraints = {.max_length = length_range(*members.diagram(), budget).longest,
                            .within = members.diagram()->items()},
            .order = {.first = {order.begin(), order.end()}}},
           limits);
  return keep(*result_, members.combine(SetOperation::intersect, found.family(limits), limits),
              limits);
}

Patterns Patterns::combine(SetOperation operation, const Patterns& other,
                           const Limits& asked) const {
  const Limits limits = with_one_timeout(asked);
  if (data() != other.data())
    throw std::invalid_argument("the patterns are of two datasets; combine their families");
  if (operation == SetOperation::meet || operation == SetOperation::join)
    throw std::invalid_argument("meet and join are operations on families");
  if (result_->row_form) return over_items(*this, limits).combine(operation, other, limits);
  const Family sets = family(limits).combine(operation, other.family(limits), limits);
  if (operation == SetOperation::subtract) return keep(*result_, sets, limits);
  if (operation == SetOperation::intersect) {
    Result common = keep(*result_, sets, limits).result();
    common.min_count = std::max(min_count(), other.min_count());
    common.least_count = std::max(result_->least_count, other.result_->least_count);
    return share(common);
  }
  Result both = result_->part(sets);
  both.min_count = std::min(min_count(), other.min_count());
  both.least_count = std::min(result_->least_count, other.result_->least_count);
  return share(both);
}

Patterns Patterns::slice(const Natural& first, const Natural& last, const Limits& limits) const {
  if (!result_->listing) return share(result_->part(result_->family.slice(first, last, limits)));
  const Batch& all = *result_->listing;
  const auto capped = [&](const Natural& at) {
    return *std::min(at, Natural(all.size())).to_uint64();
  };
  Budget budget(limits);
  Charge charge(budget);
  Ticker ticker(budget);
  Batch chosen;
  for (std::size_t i = capped(first), end = capped(last); i < end; ++i) {
    append(chosen, all.sets[i], all.counts[i], budget);
    if (ticker.tick(16)) charge.set(chosen.capacity_bytes());
  }
  return share(result_->part(std::move(chosen), budget));
}

Patterns Patterns::at(const std::vector<Natural>& positions, const Limits& asked) const {
  const Limits limits = with_one_timeout(asked);
  Budget budget(limits);
  Ticker ticker(budget);
  Buffer<std::size_t> indices(budget, 2 * positions.size());
  const std::span ascending(indices.data(), positions.size()),
      listed_at(indices.data() + positions.size(), positions.size());
  for (std::size_t i = 0; i < positions.size(); ++i, ticker.tick()) ascending[i] = i;
  const auto position_of = [&](std::size_t i) -> const Natural& {
    ticker.tick(4);
    return positions[i];
  };
  std::ranges::sort(ascending, {}, position_of);
  if (!positions.empty() && positions[ascending.back()] >= size(limits))
    throw std::out_of_range("there is no set at that position");
  if (std::ranges::adjacent_find(ascending, {}, position_of) != ascending.end())
    throw std::invalid_argument("a position is given twice");

  // The chosen sets are listed in ascending order of position, and then put in the order asked for.
  std::shared_ptr<const Batch> listed = result_->listing;
  for (std::size_t rank = 0; rank < positions.size(); ++rank, ticker.tick(8))
    listed_at[ascending[rank]] = listed ? *positions[ascending[rank]].to_uint64() : rank;
  if (!listed)
    listed = std::make_shared<const Batch>(
        share(result_->part(result_->family.at(positions, limits))).to_batch(limits));
  Batch chosen;
  for (const std::size_t i : listed_at) {
    append(chosen, listed->sets[i], listed->counts[i], budget);
    ticker.tick(32);
  }
  return share(result_->part(std::move(chosen), budget));
}

Patterns Patterns::sample(std::uint64_t n, std::uint64_t seed, const Limits& asked) const {
  const Limits limits = with_one_timeout(asked);
  Budget budget(limits);
  return at(draw_positions(size(limits), n, seed, budget), limits);
}

}  // namespace zdd
