// Recommendations. A redundant rule is never an item's best, so they come from an index of the
// others.
#include <numeric>

#include "diagram/filter.hpp"
#include "query/rank.hpp"
#include "rules/merit.hpp"
#include "rules/rule_set.hpp"

namespace zdd {
namespace detail {

/// A trie of antecedents, rarest item first so that nodes have few children. Each has the items
/// that it recommends, best first.
class RecommendationIndex {
 public:
  RecommendationIndex(Rules rules, Budget& budget)
      : rules_(std::move(rules)), root_children_(rules_.data().n_items()) {
    const RuleBatch& all = listing();
    holding_ = budget.hold((sizeof(TrieNode) + 2 * sizeof(Item)) * all.antecedents.items.size() +
                           48 * all.consequents.items.size());
    Ticker ticker(budget);
    rank_offers(budget, ticker);
    paths_ = all.antecedents.items;
    const auto rarity = [counts = rules_.data().item_counts()](Item item) {
      return std::pair(counts[item], item);
    };
    for (std::size_t i = 0; i < all.size(); ++i, ticker.tick(8))
      std::ranges::sort(
          std::span(paths_).subspan(all.antecedents.offsets[i], all.antecedents[i].size()), {},
          rarity);
    // By antecedent, and within one by rank, so that a node's offers are a run.
    by_antecedent_.resize(offers_.size());
    std::iota(by_antecedent_.begin(), by_antecedent_.end(), 0);
    std::ranges::sort(by_antecedent_, [&](std::uint32_t i, std::uint32_t j) {
      ticker.tick(4);
      const auto a = path(i), b = path(j);
      const auto order =
          std::lexicographical_compare_three_way(a.begin(), a.end(), b.begin(), b.end());
      return order == 0 ? i < j : order < 0;
    });
    // Longer consequents may offer an item again.
    std::vector<std::uint32_t> last_offer(root_children_.size(), kNone);
    std::erase_if(by_antecedent_, [&](std::uint32_t offer) {
      const std::uint32_t last = std::exchange(last_offer[offers_[offer].item], offer);
      return ticker.tick(8),
             last != kNone && std::ranges::equal(antecedent(last), antecedent(offer));
    });
    last_items_ = {0}, nodes_ = {{0, static_cast<std::uint32_t>(by_antecedent_.size())}};
    for (std::size_t at = 0, depth = 0, end = 1; at < nodes_.size(); ++at) {
      if (at == end) ++depth, end = nodes_.size();
      add_children(at, depth, ticker);
    }
    paths_ = std::vector<Item>();
    for (const std::uint32_t offer : by_antecedent_) items_.push_back(offers_[offer].item);
    for (std::size_t at = nodes_.size(); at-- > 0; ticker.tick(4)) {
      TrieNode& node = nodes_[at];
      node.best = node.first < node.end ? by_antecedent_[node.first] : kNone;
      for (std::size_t child = node.first_child; child < node.end_child; ++child)
        node.best = std::min(node.best, nodes_[child].best);
    }
    for (std::uint32_t at = nodes_[0].first_child; at < nodes_[0].end_child; ++at)
      root_children_[last_items_[at]] = at;
  }

  /// What one caller reuses from basket to basket.
  struct Scratch {
    std::vector<std::uint32_t> best;  ///< by item: the best offer that was chosen, kNone, or kHeld
    std::vector<std::uint32_t> chosen = {};  ///< the best offers so far, of unlike items
    std::vector<std::uint32_t> pending = {};
  };
  static constexpr std::uint32_t kNone = UINT32_MAX, kHeld = UINT32_MAX - 1;

  /// `basket` ascends, and its items are the data's.
  void recommend(std::span<const Item> basket, std::size_t k, Scratch& scratch,
                 Recommendations& out, Ticker& ticker, Budget& budget) const {
    auto& [best, chosen, pending] = scratch;
    if (pending.size() < basket.size()) pending.resize(basket.size());
    std::size_t n_pending = 0;
    for (const Item item : basket) {
      best[item] = kHeld;
      n_pending += (pending[n_pending] = root_children_[item]) != 0;
    }
    std::uint32_t bar = k > 0 ? kHeld : 0;  // only a better offer can be chosen
    const auto choose = [&](std::uint32_t offer, std::uint32_t& own) {
      if (own == kNone && chosen.size() < k) chosen.push_back(kNone);
      auto hole = own == kNone ? chosen.end() - 1 : std::ranges::lower_bound(chosen, own);
      if (*hole != kNone) best[offers_[*hole].item] = kNone;
      const auto place = std::lower_bound(chosen.begin(), hole, offer);
      ticker.tick(4 + (hole - place) / 32);
      std::move_backward(place, hole, hole + 1);
      own = *place = offer;
      if (chosen.size() == k) bar = chosen.back();
    };
    for (std::size_t next = 0; next < n_pending; ++next) {
      const TrieNode node = nodes_[pending[next]];
      if (node.best >= bar) continue;
      for (std::size_t at = node.first; at < node.end && by_antecedent_[at] < bar; ++at)
        if (std::uint32_t& own = best[items_[at]]; (own != kHeld) & (own > by_antecedent_[at]))
          choose(by_antecedent_[at], own);
      const std::span children(last_items_.data() + node.first_child,
                               node.end_child - node.first_child);
      ticker.tick(4 + basket.size() + std::min(children.size(), 8 * basket.size()));
      if (pending.size() <= n_pending + basket.size())
        pending.resize(2 * (n_pending + basket.size()));
      const auto push_if = [&](const Item& child, bool is_held) {
        pending[n_pending] = static_cast<std::uint32_t>(&child - last_items_.data());
        n_pending += is_held;
      };
      if (children.size() <= 8 * basket.size()) {
        for (const Item& child : children) push_if(child, best[child] == kHeld);
        continue;
      }
      for (const Item item : basket) {
        const Item& child = *std::ranges::lower_bound(children.first(children.size() - 1), item);
        push_if(child, child == item);
      }
    }
    make_room(out.items.items, chosen.size(), budget);
    make_room(out.confidences, chosen.size(), budget), make_room(out.lifts, chosen.size(), budget);
    for (const std::uint32_t rank : chosen) {
      const Offer& offer = offers_[rank];
      out.items.items.push_back(offer.item);
      out.confidences.push_back(offer.confidence);
      out.lifts.push_back(offer.lift);
      append(out.antecedents, antecedent(rank), budget);
      best[offer.item] = kNone;
    }
    out.items.offsets.push_back(out.items.items.size());
    for (const Item item : basket) best[item] = kNone;
    chosen.clear();
  }

 private:
  struct Offer {
    double confidence, lift;
    Item item;
    std::uint32_t first, length;  // of its antecedent, among the items of them all
  };
  struct TrieNode {
    std::uint32_t first, end;  // its offers; before it has children, those of its extensions too
    std::uint32_t first_child = 0, end_child = 0;
    std::uint32_t best = 0;  // of its offers and those of its extensions
  };

  const RuleBatch& listing() const { return *rules_.set().listing; }
  std::span<const Item> antecedent(std::uint32_t offer) const { return antecedent(offers_[offer]); }
  std::span<const Item> antecedent(const Offer& offer) const {
    return {listing().antecedents.items.data() + offer.first, offer.length};
  }

  std::span<const Item> path(std::uint32_t offer) const {
    return {paths_.data() + offers_[offer].first, offers_[offer].length};
  }

  /// An offer's position is then its rank.
  void rank_offers(Budget& budget, Ticker& ticker) {
    const RuleBatch& all = listing();
    if (all.consequents.items.size() + all.antecedents.items.size() >= kHeld)
      throw MemoryLimitError("rules with more than 2^32 items in all cannot be indexed");
    Merit confidence(Measure::confidence, rules_.data().total_weight(), budget),
        lift(Measure::lift, rules_.data().total_weight(), budget);
    for (std::uint32_t i = 0; i < all.size(); ++i, ticker.tick(16))
      for (const Item item : all.consequents[i])
        if (all.counts[i] > 0)
          offers_.push_back({confidence(all[i]), lift(all[i]), item,
                             static_cast<std::uint32_t>(all.antecedents.offsets[i]),
                             static_cast<std::uint32_t>(all.antecedents[i].size())});
    std::ranges::sort(offers_, [&](const Offer& a, const Offer& b) {
      ticker.tick(4);
      if (a.confidence != b.confidence || a.lift != b.lift || a.item != b.item)
        return std::tie(a.confidence, a.lift, b.item) > std::tie(b.confidence, b.lift, a.item);
      return precedes(antecedent(a), antecedent(b));
    });
  }

  void add_children(std::size_t parent, std::size_t depth, Ticker& ticker) {
    std::uint32_t at = nodes_[parent].first;
    const std::uint32_t end = nodes_[parent].end;
    while (at < end && antecedent(by_antecedent_[at]).size() == depth) ++at, ticker.tick(4);
    nodes_[parent].end = at;
    nodes_[parent].first_child = static_cast<std::uint32_t>(nodes_.size());
    for (; at < end; nodes_.back().end = ++at, ticker.tick(8))
      if (const Item item = path(by_antecedent_[at])[depth];
          nodes_.size() == nodes_[parent].first_child || last_items_.back() != item)
        last_items_.push_back(item), nodes_.push_back({at, at});
    nodes_[parent].end_child = static_cast<std::uint32_t>(nodes_.size());
  }

  Rules rules_;
  Holding holding_;
  std::vector<Offer> offers_;
  std::vector<Item> paths_;  // while the trie is built: laid out as the antecedents are
  std::vector<std::uint32_t> by_antecedent_, root_children_;
  std::vector<Item> items_;  // of `by_antecedent_`
  std::vector<TrieNode> nodes_;
  std::vector<Item> last_items_;  // of each node
};

}  // namespace detail

namespace {

using namespace detail;

// The index costs about as much as one basket without it, for each of this many members.
constexpr std::uint64_t kMembersPerBasket = kStress ? 4 : 1 << 12;

/// The rules whose antecedents are in the basket, from the members that lie nearly within it.
Rules rules_for(const Rules& rules, std::span<const Item> basket, Budget& budget) {
  const RuleSet& set = rules.set();
  const Diagram& all = *set.members.family(budget.limits()).diagram();
  std::vector<bool> allowed(all.order->height() + 1);
  for (const Item item : basket) allowed[all.order->level(item)] = true;
  const auto others = static_cast<std::uint32_t>(
      std::min<std::size_t>(set.options.max_consequent, all.order->height()));
  const Family near(derive(all.order, budget, [&](Forest& forest) {
    return nearly_within(forest, all, allowed, others);
  }));
  std::vector<Item> lacking;
  for (const Item item : all.order->from_root())
    if (!allowed[all.order->level(item)]) lacking.push_back(item);
  RuleOptions narrower = {.antecedent = std::vector(basket.begin(), basket.end()),
                          .max_consequent = SIZE_MAX};
  if (set.options.max_consequent == 1) narrower.consequent = lacking;
  return Rules(std::make_shared<const RuleSet>(
                   Patterns(by_items(near, set.members.result().origin)), set.options, set.only))
      .filter(narrower, {}, 0, budget.limits());
}

}  // namespace

Recommendations Rules::recommend_all(const SetList& baskets, std::size_t k,
                                     const Limits& limits) const {
  Budget budget(limits);
  Ticker ticker(budget);
  Charge charge(budget);
  const auto indexed = [&](const Rules& rules) {
    return std::make_shared<const RecommendationIndex>(rules.non_redundant(budget.limits()),
                                                       budget);
  };
  const Natural cost = set_->listing ? Natural()
                       : set_->only  ? set_->only->size(budget.limits())
                                     : patterns().size(budget.limits());
  const RecommendationIndex* whole = nullptr;
  if (set_->index.peek() ||
      cost <= Natural((set_->baskets_served += baskets.size()) * kMembersPerBasket)) {
    set_->baskets_served = 0;  // if it fails, the next call does not try again at once
    try {
      whole = set_->index.get([&] { return indexed(*this); }).get();
    } catch (const MemoryLimitError&) {
      if (set_->listing) throw;
      budget.rethrow_failure();
    }
  }
  RecommendationIndex::Scratch scratch = {
      std::vector(data().n_items(), RecommendationIndex::kNone)};
  Recommendations found;
  std::vector<Item> basket;
  for (std::size_t i = 0; i < baskets.size(); ++i) {
    basket.clear();
    std::ranges::copy_if(baskets[i], std::back_inserter(basket),
                         [&](Item item) { return item < data().n_items(); });
    if (std::ranges::adjacent_find(basket, std::greater_equal()) != basket.end()) {
      std::ranges::sort(basket);
      basket.erase(std::unique(basket.begin(), basket.end()), basket.end());
    }
    const auto own = whole ? nullptr : indexed(rules_for(*this, basket, budget));
    (whole ? *whole : *own).recommend(basket, k, scratch, found, ticker, budget);
    if (ticker.tick(64))
      charge.set(found.antecedents.capacity_bytes() + 24 * found.lifts.capacity());
  }
  return found;
}

std::vector<Recommendation> Rules::recommend(std::span<const Item> basket, std::size_t k,
                                             const Limits& limits) const {
  SetList baskets;
  baskets.push_back(basket);
  const Recommendations found = recommend_all(baskets, k, limits);
  std::vector<Recommendation> ranked;
  for (const Item item : found.items[0])
    ranked.push_back({item, found.confidences[ranked.size()], found.lifts[ranked.size()]});
  return ranked;
}

}  // namespace zdd
