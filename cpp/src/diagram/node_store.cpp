#include "diagram/node_store.hpp"

namespace zdd::detail {
namespace {

constexpr unsigned kFirstTableBits = kStress ? 1 : 6;
constexpr std::size_t kMaxNodes = (std::size_t{1} << 31) - 1;

}  // namespace

NodeStore::NodeStore(Budget& budget)
    : budget_(&budget),
      slots_(budget, kStress ? 8 : 64),
      table_(budget, std::size_t{1} << kFirstTableBits, Entry{}),
      shift_(32 - kFirstTableBits),
      free_entries_(table_.size() / 2) {
  append({0, kEmpty, kEmpty});
  append({0, kEmpty, kEmpty});
}

void NodeStore::grow_slots() {
  const std::size_t size = slots_.size();
  if (size == kMaxNodes) throw MemoryLimitError("a diagram cannot have more than 2^31 nodes");
  const bool doubles = budget_->can_spare(size * sizeof(Slot));
  slots_.grow_to(std::min(kMaxNodes, size + (doubles ? size : size / 8)));
}

void NodeStore::grow_table() {
  // Small tables grow fourfold, because rehashing costs more than their memory.
  const unsigned added_bits = table_.size() < (1 << 18) ? 2 : 1;
  const unsigned shift = shift_ - added_bits;
  Buffer<Entry> larger(*budget_, table_.size() << added_bits, Entry{});
  Ticker ticker(*budget_);
  // Entries keep their order, so the new table is filled front to back.
  for (std::size_t old = 0; old < table_.size(); ++old, ticker.tick()) {
    if (table_[old].id == kEmpty) continue;
    std::size_t at = table_[old].hash >> shift;
    while (larger[at].id != kEmpty) at = (at + 1) & (larger.size() - 1);
    larger[at] = table_[old];
  }
  free_entries_ = (larger.size() - table_.size()) / 2;
  table_ = std::move(larger);
  shift_ = shift;
}

}  // namespace zdd::detail
