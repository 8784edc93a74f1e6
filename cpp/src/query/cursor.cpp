#include "zdd/cursor.hpp"

#include "query/lister.hpp"

namespace zdd {

struct Cursor::State {
  template <class Sets>
  State(const Sets& sets, const Limits& limits) : budget(limits), lister(sets, budget) {}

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
    if (batch.counts.size() % 1024 == 0)
      charge.set(batch.sets.capacity_bytes() + batch.counts.capacity() * sizeof(Count));
    std::optional<Pattern>& pattern = state_->pending;
    if (!pattern && !(pattern = state_->lister.next())) break;
    // Undo whatever a failed allocation left of this set.
    batch.sets.offsets.resize(batch.counts.size() + 1);
    batch.sets.items.resize(batch.sets.offsets.back());
    batch.sets.push_back(pattern->items);
    batch.counts.push_back(pattern->count);
    pattern.reset();
  }
  return std::exchange(batch, {});
}

}  // namespace zdd
