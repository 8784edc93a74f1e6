#include "zdd/cursor.hpp"

#include "query/parallel_listing.hpp"
#include "runtime/growing.hpp"

namespace zdd {

struct Cursor::State {
  State(detail::SharedDiagram diagram, const Limits& limits)
      : budget(limits), listed(diagram), lister(make_lister(*diagram, budget)) {
    budget.restart();
  }
  State(const Patterns& patterns, const Limits& limits)
      : budget(limits),
        listed(patterns.result().shared_from_this()),
        lister(patterns.result().lister(budget)) {
    budget.restart();
  }

  detail::Budget budget;
  std::shared_ptr<const void> listed;
  std::unique_ptr<detail::Lister> lister;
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

std::optional<Pattern> Cursor::next() { return state_->lister->next(); }

Batch Cursor::next_batch(std::size_t max_sets, std::size_t max_items) {
  state_->budget.restart();
  Batch& batch = state_->unfinished;
  detail::Charge charge(state_->budget);
  while (state_->pending ||
         (batch.counts.size() < max_sets && batch.sets.items.size() < max_items)) {
    if (batch.counts.size() % 1024 == 0)  // an array that grows is there twice for a moment
      charge.set(2 * (batch.sets.items.size() * sizeof(Item) + batch.size() * 16));
    std::optional<Pattern>& pattern = state_->pending;
    if (!pattern && !(pattern = state_->lister->next())) break;
    append(batch, pattern->items, pattern->count, state_->budget);
    pattern.reset();
  }
  return std::exchange(batch, {});
}

Dataset WeightedFamily::to_dataset(const Limits& limits) const {
  detail::Budget budget(limits);
  const Natural bytes = family(budget.limits()).size(budget.limits()) * 16;
  budget.require_room(*std::min(bytes, Natural(SIZE_MAX / 2)).to_uint64());
  Batch rows = Cursor(*this, budget.limits()).next_batch(SIZE_MAX);
  return Dataset(std::move(rows.sets), std::move(rows.counts), {}, budget.limits());
}

Batch detail::Result::list_all(Budget& budget) const {
  Charge charge(budget);
  const Natural sets = family_size(diagram(), budget);
  Natural items;
  const auto take_room = [&] {
    charge.set(*std::min(sets * 16 + items * sizeof(Item), Natural(SIZE_MAX / 2)).to_uint64());
  };
  take_room();
  for (const auto& [item, with_item] : by_item(budget)) items += with_item;
  take_room();
  Batch all;
  make_room(all.sets.items, *items.to_uint64(), budget);
  make_room(all.sets.offsets, *sets.to_uint64(), budget);
  make_room(all.counts, *sets.to_uint64(), budget);
  list_in_parts<Batch>(
      *this, budget,
      [&](Batch& part, Pattern pattern) { append(part, pattern.items, pattern.count, budget); },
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
