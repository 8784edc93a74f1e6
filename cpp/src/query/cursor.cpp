#include "zdd/cursor.hpp"

#include "query/parallel_listing.hpp"
#include "runtime/growing.hpp"

namespace zdd {

struct Cursor::State {
  template <class Sets>
  State(const Sets& sets, const Limits& limits)
      : budget(detail::with_own_timeout(limits)), lister(sets, budget) {}

  detail::Budget budget;
  detail::Lister lister;
  Batch unfinished;
  std::optional<Pattern> pending;  // taken from the lister, and not yet in the batch
};

Cursor::Cursor(const Family& family, const Limits& limits)
    : state_(std::make_unique<State>(family.diagram(), limits)) {}
Cursor::Cursor(const WeightedFamily& family, const Limits& limits)
    : state_(std::make_unique<State>(family.diagram(), limits)) {}
Cursor::Cursor(const Patterns& patterns, const Limits& limits)
    : state_(std::make_unique<State>(patterns, limits)) {}
Cursor::Cursor(Cursor&&) noexcept = default;
Cursor& Cursor::operator=(Cursor&&) noexcept = default;
Cursor::~Cursor() = default;

std::optional<Pattern> Cursor::next() { return state_->lister.next(); }

Batch Cursor::next_batch(std::size_t max_sets, std::size_t max_items) {
  state_->budget.restart();
  Batch& batch = state_->unfinished;
  detail::Charge charge(state_->budget);
  while (state_->pending ||
         (batch.counts.size() < max_sets && batch.sets.items.size() < max_items)) {
    if (batch.counts.size() % 1024 == 0)  // an array that grows is there twice for a moment
      charge.set(2 * (batch.sets.items.size() * sizeof(Item) + batch.size() * 16));
    std::optional<Pattern>& pattern = state_->pending;
    if (!pattern && !(pattern = state_->lister.next())) break;
    append(batch, pattern->items, pattern->count, state_->budget);
    pattern.reset();
  }
  return std::exchange(batch, {});
}

Batch Patterns::to_batch(const Limits& limits) const {
  detail::Budget budget(limits);
  return list_all(*this, budget);
}

Batch detail::list_all(const Patterns& patterns, Budget& budget) {
  Charge charge(budget);
  const Natural sets = patterns.size(budget.limits());
  Natural items;
  const auto take_room = [&] {
    charge.set(*std::min(sets * 16 + items * sizeof(Item), Natural(SIZE_MAX / 2)).to_uint64());
  };
  take_room();
  for (const auto& [item, with_item] : patterns.by_item(budget.limits())) items += with_item;
  take_room();
  Batch all;
  make_room(all.sets.items, *items.to_uint64(), budget);
  make_room(all.sets.offsets, *sets.to_uint64(), budget);
  make_room(all.counts, *sets.to_uint64(), budget);
  list_in_parts<Batch>(
      patterns, budget,
      [](Batch& part, Pattern pattern) { part.push_back(pattern.items, pattern.count); },
      [&](Batch& part) {
        const std::uint64_t before = all.sets.items.size();
        for (const std::uint64_t end : std::span(part.sets.offsets).subspan(1))
          all.sets.offsets.push_back(before + end);
        all.sets.items.insert(all.sets.items.end(), part.sets.items.begin(), part.sets.items.end());
        all.counts.insert(all.counts.end(), part.counts.begin(), part.counts.end());
        part.sets.offsets.resize(1);
        part.sets.items.clear();
        part.counts.clear();
      });
  return all;
}

}  // namespace zdd
