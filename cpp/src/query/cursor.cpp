#include "zdd/cursor.hpp"

#include "query/lister.hpp"

namespace zdd {

struct Cursor::State {
  template <class Sets>
  State(const Sets& sets, const Limits& limits) : budget(limits), lister(sets, budget) {}

  detail::Budget budget;
  detail::Lister lister;
  Batch unfinished;
};

Cursor::Cursor(const Family& family, const Limits& limits)
    : state_(std::make_unique<State>(family, limits)) {}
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
  while (batch.counts.size() < max_sets && batch.sets.items.size() < max_items) {
    if (batch.counts.size() % 1024 == 0)
      charge.set(batch.sets.capacity_bytes() + batch.counts.capacity() * sizeof(Count));
    const auto pattern = state_->lister.next();
    if (!pattern) break;
    batch.sets.push_back(pattern->items);
    batch.counts.push_back(pattern->count);
  }
  return std::exchange(batch, {});
}

}  // namespace zdd
