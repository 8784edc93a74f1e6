// Compiled for each instruction set.
#include "query/row_stack.hpp"

// clang-format off: this comes last
#include "search/kernels.hpp"
// clang-format on

namespace ZDD_SIMD_NAMESPACE {
namespace {

class KernelNarrower final : public Narrower {
 public:
  KernelNarrower(Count min_count, Budget& budget) : projector_(min_count, budget) {}

  Database load_root(const Dataset& data, const Order& order, std::vector<Item> items) override {
    Database root = projector_.load_root(data, order, std::move(items));
    if (projector_.masks_pay(root)) projector_.masks.convert(root);
    return root;
  }

  void narrow(const Database& db, u32 item, Database& child) override {
    with_layout(db.layout,
                [&]<Layout layout>() { return projector_.project<layout>(db, item, child); });
    if (projector_.masks_pay(child)) projector_.masks.convert(child);
  }

  Arena& arena() override { return projector_.space.arena; }

 private:
  Projector<Purpose::counting> projector_;
};

}  // namespace

std::unique_ptr<Narrower> make_narrower(Count min_count, Budget& budget) {
  return std::unique_ptr<Narrower>(new KernelNarrower(min_count, budget));
}

}  // namespace ZDD_SIMD_NAMESPACE

#include "runtime/simd_end.hpp"
