// Sets in an order of their own, as `top` and `sample` give them: a list beside the diagram.
#include <ranges>

#include "diagram/forest.hpp"
#include "query/by_items.hpp"
#include "query/rank.hpp"
#include "runtime/growing.hpp"

namespace zdd::detail {
namespace {

class ListLister final : public Lister {
 public:
  ListLister(const Batch& listing, Budget& budget) : listing_(listing), ticker_(budget) {}

  std::optional<Pattern> next() override {
    if (at_ == listing_.size()) return std::nullopt;
    ticker_.tick(4 + listing_.sets[at_].size());
    const std::size_t at = at_++;
    return Pattern{listing_.sets[at], listing_.counts[at]};
  }
  void skip(std::uint64_t sets, const std::vector<std::uint64_t>&) override { at_ += sets; }

 private:
  const Batch& listing_;
  Ticker ticker_;
  std::size_t at_ = 0;
};

class Ranked final : public ByItems {
 public:
  struct Listing : Batch {
    Holding holding;
  };

  Ranked(std::shared_ptr<const Listing> listing, Family sets, Origin origin)
      : ByItems(std::move(sets), std::move(origin), false), listing_(std::move(listing)) {}

  SharedResult part(const Family& some, Origin origin, Budget& budget) const override {
    if (some.diagram() == paths.diagram()) return std::make_shared<Ranked>(listing_, some, origin);
    std::vector<std::size_t> kept;
    Ticker ticker(budget);
    for (std::size_t i = 0; i < listing_->size(); ++i, ticker.tick(64))
      if (some.contains(listing_->sets[i])) kept.push_back(i);
    return ranked(select(*listing_, kept, budget), some, origin, budget);
  }

  Stored stored() const override { return {Stored::Form::ranked, nullptr, listing_.get()}; }

  std::unique_ptr<Lister> lister(Budget& budget) const override {
    return std::make_unique<ListLister>(*listing_, budget);
  }

  SharedResult top(std::uint64_t k, Budget& budget) const override {
    return chosen(best_positions(*listing_, k, budget), budget);
  }

  SharedResult slice(const Natural& first, const Natural& last, Budget& budget) const override {
    const std::size_t end = *std::min(last, Natural(listing_->size())).to_uint64();
    return chosen(std::views::iota(*std::min(first, Natural(end)).to_uint64(), end), budget);
  }

  Batch at(const std::vector<Natural>& positions, Budget& budget) const override {
    std::vector<std::size_t> ascending;
    for (const Natural& position : positions) ascending.push_back(*position.to_uint64());
    std::ranges::sort(ascending);
    return select(*listing_, ascending, budget);
  }

 private:
  SharedResult chosen(const auto& positions, Budget& budget) const {
    return ranked(select(*listing_, positions, budget), item_order(), origin, budget);
  }

  std::shared_ptr<const Listing> listing_;
};

}  // namespace

SharedResult ranked(Batch listing, Family sets, Origin origin, Budget& budget) {
  if (listing.size() > 0) origin.least_count = std::ranges::min(listing.counts);
  const Holding holding = budget.hold(listing.capacity_bytes());
  return std::make_shared<Ranked>(std::make_shared<Ranked::Listing>(std::move(listing), holding),
                                  std::move(sets), std::move(origin));
}

SharedResult ranked(Batch listing, const SharedOrder& order, Origin origin, Budget& budget) {
  Charge charge(budget, listing.capacity_bytes());
  const Family sets(
      derive(order, budget, [&](Forest& forest) { return forest.build(listing.sets); }));
  charge.set(0);
  return ranked(std::move(listing), sets, std::move(origin), budget);
}

}  // namespace zdd::detail
