// The best subgroups. The shortest description of some rows is a generator, so only those are
// tried.
#include <mutex>
#include <unordered_map>

#include "classes/fingerprint.hpp"
#include "classes/searches.hpp"
#include "data/item_order.hpp"
#include "diagram/filter.hpp"
#include "query/rank.hpp"
#include "query/result.hpp"
#include "rules/ranking.hpp"

namespace zdd {
namespace {

using namespace detail;

struct Subgroup {
  double merit;
  Count hits;
  std::vector<Item> items;

  bool operator<(const Subgroup& other) const {
    return merit != other.merit ? merit > other.merit : precedes(items, other.items);
  }
};

/// The best `k` of the subgroups that all threads offer, each under its first description.
class BestSubgroups {
 public:
  BestSubgroups(std::uint64_t k, Budget& budget) : k_(k), budget_(budget), charge_(budget) {}

  Bar bar() {
    const std::lock_guard lock(mutex_);
    return bar_;
  }

  void offer(const Fingerprint& rows, Subgroup subgroup) {
    const std::lock_guard lock(mutex_);
    charge_.set((by_rows_.size() + 1) * (160 + sizeof(Item) * subgroup.items.size()));
    if (const auto [known, is_new] = by_rows_.try_emplace(rows, subgroup); !is_new)
      known->second = std::min(known->second, subgroup);
    if (by_rows_.size() > k_ && by_rows_.size() - k_ > k_ / 4) trim();
  }

  /// Drops all but the best, and so raises the bar as far as it goes. Returns them, best first.
  std::vector<const Subgroup*> trim() {
    std::vector<const Subgroup*> ranked;
    for (const auto& [rows, subgroup] : by_rows_) ranked.push_back(&subgroup);
    Ticker ticker(budget_);
    std::ranges::sort(ranked, [&](auto* a, auto* b) { return ticker.tick(8), *a < *b; });
    if (ranked.size() < k_) return ranked;
    ranked.resize(k_);
    const Subgroup last = *ranked.back();
    std::erase_if(by_rows_, [&](const auto& entry) { return last < entry.second; });
    bar_ = {last.merit, 0, last.items.size()};
    return ranked;
  }

 private:
  std::uint64_t k_;
  Budget& budget_;
  Charge charge_;
  std::mutex mutex_;
  std::unordered_map<Fingerprint, Subgroup, Fingerprint::Hash> by_rows_;
  Bar bar_;
};

/// What the threads of one pass share.
struct Pass {
  const Scope& scope;
  const ItemIndex& index;
  Margins margins;
  ContrastMeasure by;
  BestSubgroups& best;
  const Overlaps* taken;  ///< if set, sets that overlap with these are no candidates
  std::atomic<bool> was_cut_short = false;

  /// The hits without which no set of this length reaches the bar.
  Count least_hits(const Bar& bar, std::size_t length, Count floor) const {
    return first_passing(floor, margins.hits + 1, [&](Count hits) {
      return bar.admits(margins.merit(by, hits, 0), 0, length);
    });
  }
};

class RisingBar : public AmongGenerators {
 public:
  static constexpr bool kRises = true;

  RisingBar(Pass& pass, const Order& order, Budget& budget)
      : AmongGenerators(pass.index, order, pass.scope.longest, budget),
        pass_(pass),
        boundary_{pass.scope.least_hits, pass.scope.least_hits},
        frontier_(pass.margins.rows()),
        ticker_(budget),
        candidate_{Ticker(budget)} {
    catch_up();
  }

  Count least(std::size_t length) const { return boundary_.least_at(length); }

  Verdict judge(const Extension& extension) {
    if (ticker_.tick(4)) catch_up();
    const std::size_t length = prefix().size() + 1;
    const bool is_root = length == 1, may_lead_on = is_root || extension.hits >= least(length + 1);
    if (may_lead_on && length == longest_ && !pass_.was_cut_short.load(std::memory_order_relaxed))
      pass_.was_cut_short = true;
    return if_generator(extension, {is_root || may_reach_bar(extension), may_lead_on});
  }

  bool take(const Extension& extension) {
    const double merit = pass_.margins.merit(pass_.by, extension.hits, extension.misses());
    if (!is_commoner(extension) || !bar_.admits(merit, 0, prefix().size() + 1)) return false;
    items_.assign(prefix().begin(), prefix().end());
    items_.push_back(order_.item(extension.level));
    if (pass_.taken && !pass_.taken->allows(items_, candidate_)) return false;
    std::ranges::sort(items_);
    Fingerprint rows;
    pass_.index.for_each_row(items_, ticker_, [&](Item row) { rows += Fingerprint::of_row(row); });
    pass_.best.offer(rows, {merit, extension.hits, items_});
    catch_up();
    return false;
  }

 private:
  bool is_commoner(const Extension& extension) const {
    return pass_.margins.table(extension.hits, extension.misses()).excess() > 0;
  }

  bool may_reach_bar(const Extension& extension) {
    return frontier_.may_pass(extension.rows, extension.misses(), [&] {
      return is_commoner(extension) &&
             pass_.margins.merit(pass_.by, extension.hits, extension.misses()) >= bar_.merit;
    });
  }

  void catch_up() {
    const Bar shared = pass_.best.bar();
    if (shared == bar_) return;
    bar_ = shared;
    boundary_ = {pass_.least_hits(bar_, 0, boundary_.least),
                 pass_.least_hits(bar_, SIZE_MAX, boundary_.least), bar_.length};
  }

  Pass& pass_;
  Bar bar_;
  Boundary boundary_;
  Frontier frontier_;
  Ticker ticker_;
  Overlaps::Candidate candidate_;
  std::vector<Item> items_;
};

class SubgroupSearch {
 public:
  /// The included items are in every description, so the search is in their rows, for the others.
  SubgroupSearch(const Dataset& cases, const Dataset& controls, const SubgroupOptions& options,
                 const SharedOrder& order, Stats& stats, Budget& budget)
      : options_(options),
        order_(order),
        stats_(stats),
        budget_(budget),
        margins_{cases.total_weight(), controls.total_weight()},
        cases_(rows_with_included(cases)),
        controls_(rows_with_included(controls)),
        packed_(cases_, controls_, budget),
        index_(packed_.rows(), budget),
        is_allowed_(allowed_items({.exclude = options.exclude}, cases.n_items())),
        included_(options.include) {
    std::ranges::sort(included_);
    included_.erase(std::unique(included_.begin(), included_.end()), included_.end());
  }

  Batch run() {
    Batch found;
    const std::uint64_t k = options_.top.k;
    if (options_.top.max_overlap != 1)
      taken_.emplace(pooled(cases_, controls_, budget_), options_.top.max_overlap, budget_);
    if (options_.max_length.value_or(SIZE_MAX) < included_.size() ||
        cases_.total_weight() < options_.min_count ||
        !std::ranges::all_of(included_, [&](Item item) { return is_allowed_[item]; }))
      return found;
    // With `max_overlap`, each round is among the sets that those of earlier rounds allow.
    for (bool has_more = true; has_more && found.size() < k;) {
      const std::uint64_t n = taken_ ? widened(k - found.size()) : k;
      BestSubgroups best(n, budget_);
      find(best);
      const std::vector<const Subgroup*> ranked = best.trim();
      has_more = best.bar() != Bar{};
      for (const Subgroup* subgroup : ranked) {
        if (found.size() == k || (taken_ && !taken_->try_to_take(subgroup->items))) continue;
        std::vector<Item> items;
        std::ranges::merge(subgroup->items, included_, std::back_inserter(items));
        append(found, items, subgroup->hits, budget_);
      }
    }
    return found;
  }

 private:
  /// Short sets are found quickly, and the bar that they set spares most of the search for long
  /// ones.
  void find(BestSubgroups& best) {
    offer_included(best);
    const std::size_t longest = options_.max_length.value_or(SIZE_MAX) - included_.size();
    for (std::size_t length = 1; search(best, std::min(length, longest)) && length < longest;)
      length += (length + 1) / 2;
  }

  Dataset rows_with_included(const Dataset& data) const {
    return options_.include.empty() ? data
                                    : data.take(data.rows_with(options_.include), budget_.limits());
  }

  /// No other description has all these rows.
  void offer_included(BestSubgroups& best) const {
    const Count hits = cases_.total_weight(), misses = controls_.total_weight();
    if (margins_.table(hits, misses).excess() > 0)
      best.offer({}, {margins_.merit(options_.top.by, hits, misses), hits, {}});
  }

  /// Returns whether a longer set could be among the best.
  bool search(BestSubgroups& best, std::size_t longest) {
    best.trim();
    Scope scope = {packed_, is_allowed_, 1, longest};
    Pass pass = {scope, index_, margins_, options_.top.by, best, taken_ ? &*taken_ : nullptr};
    scope.least_hits = pass.least_hits(best.bar(), 0, options_.min_count);
    Forest unused(order_, budget_);
    search_generators(scope, [&] { return RisingBar(pass, *order_, budget_); }, unused, stats_);
    return pass.was_cut_short;
  }

  const SubgroupOptions& options_;
  const SharedOrder& order_;
  Stats& stats_;
  Budget& budget_;
  const Margins margins_;
  const Dataset cases_, controls_;
  const Packed packed_;
  const ItemIndex index_;
  const std::vector<bool> is_allowed_;
  std::vector<Item> included_;
  std::optional<Overlaps> taken_;
};

}  // namespace

Contrasts subgroups(const Dataset& given_cases, const Dataset& controls,
                    const SubgroupOptions& options, const Limits& limits) {
  if (options.min_count == 0) throw std::invalid_argument("min_count must be at least 1");
  if (options.top.by == ContrastMeasure::count || options.top.by == ContrastMeasure::growth)
    throw std::invalid_argument("subgroups are ranked by wracc or by p_value");
  Budget budget(limits);
  const Dataset cases = checked_cases(given_cases, controls, budget);
  const std::string advice = shorter_than(options.max_length) + "raise min_support" +
                             (options.top.max_overlap < 1 ? " or max_overlap" : "");
  return with_advice(advice, [&] {
    const auto order = std::make_shared<const Order>(arrange(cases, {}));
    Origin origin = {cases, options.min_count, options.min_count};
    Batch found = SubgroupSearch(cases, controls, options, order, origin.stats, budget).run();
    origin.stats.bytes = budget.peak_bytes(), origin.stats.seconds = budget.seconds();
    return Contrasts(Patterns(ranked(std::move(found), order, origin, budget)), controls);
  });
}

}  // namespace zdd
