// The best non-redundant rules of some rows, with no threshold but the one that they set
// themselves.
#include "diagram/filter.hpp"
#include "rules/antecedents.hpp"
#include "rules/ranking.hpp"
#include "rules/row_counter.hpp"

namespace zdd {
namespace {

using namespace detail;

/// What the threads share. Each pass looks for longer antecedents.
struct Pass {
  Best best;
  std::size_t shortest = 1, longest = 0;
  std::vector<char> has_more;  ///< by level: whether that consequent may have longer ones
  std::mutex mutex = {};
};

/// One thread's view of the bar, as a boundary for its consequent.
class RisingSink {
 public:
  RisingSink(Pass& pass, Merit merit, Count min_count)
      : pass_(pass), merit_(std::move(merit)), min_count_(min_count) {}

  /// Returns whether there is anything left to find.
  bool aim_at(Level consequent, Count consequent_count) {
    has_more_ = &pass_.has_more[consequent];
    if (!std::exchange(*has_more_, false)) return false;
    const std::lock_guard lock(pass_.mutex);
    consequent_count_ = consequent_count;
    too_many_misses_.assign(std::min(consequent_count, kMostSteps) + 1, UINT64_MAX);
    return catch_up(true), true;
  }
  Count least(std::size_t length) {
    if (length <= pass_.longest) return std::max(min_count_, boundary_.least_at(length));
    if (!*has_more_) *has_more_ = true;  // other threads use its cache line
    return UINT64_MAX;
  }
  bool wants(const Rule& rule, std::size_t length) {
    return length >= pass_.shortest && may_pass(rule.count, rule.antecedent_count - rule.count) &&
           bar_.admits(merit_(rule), rule.count, length);
  }
  /// Each failure is also that of fewer hits or more misses, which saves most measuring.
  bool may_pass(Count hits, Count misses) {
    if (hits < too_many_misses_.size() && misses >= too_many_misses_[hits]) return false;
    if (bar_.admits(merit_.at_best(hits, consequent_count_, misses), hits, 0)) return true;
    for (Count fewer = std::min<Count>(hits, too_many_misses_.size() - 1);
         fewer > 0 && too_many_misses_[fewer] > misses; --fewer)
      too_many_misses_[fewer] = misses;
    return false;
  }
  void found(const Rule& rule) {
    const double merit = merit_(rule);
    const std::lock_guard lock(pass_.mutex);
    if (pass_.best.bar().admits(merit, rule.count, rule.antecedent.size()))
      pass_.best.add(rule, merit);
    catch_up(false);
  }

 private:
  static constexpr Count kMostSteps = kStress ? 8 : 1 << 12;

  void catch_up(bool is_new_consequent) {
    const Bar& shared = pass_.best.bar();
    const bool rises = shared != bar_ && bar_.admits(shared.merit, shared.count, shared.length);
    if (rises) bar_ = shared;
    if (rises || is_new_consequent) boundary_ = Boundary::of(bar_, merit_, consequent_count_);
  }

  Pass& pass_;
  Merit merit_;
  Count min_count_, consequent_count_ = 0;
  char* has_more_ = nullptr;
  Bar bar_;
  Boundary boundary_;
  std::vector<Count> too_many_misses_;  // by hits
};

/// The trie needs each set after its subsets, so a consequent is one thread's.
class Searcher final : public Worker {
 public:
  Searcher(Forest& forest, Share& share, const Dataset& data, const BestRuleOptions& options,
           LevelRows& by_level, Pass& pass)
      : data_(data),
        order_(*forest.order()),
        share_(share),
        counter_(
            data, order_, by_level,
            [this](Count hits, Count misses) { return sink_.may_pass(hits, misses); },
            forest.budget()),
        sink_(pass, Merit(options.top.by, data.total_weight(), forest.budget()), options.min_count),
        goal_(data, order_, options.rules, sink_, forest.budget()),
        search_(counter_, goal_, forest, share) {}

  NodeId run() override {
    share_.for_each_branch(1, order_.height() + 1, [&](Level consequent) {
      if (sink_.aim_at(consequent, data_.item_counts()[order_.item(consequent)]) &&
          goal_.start(consequent))
        counter_.start(consequent), search_.run(false);
    });
    return kEmpty;
  }

 private:
  const Dataset& data_;
  const Order& order_;
  Share& share_;
  RowCounter counter_;
  RisingSink sink_;
  Antecedents<RisingSink> goal_;
  TwoCountSearch<RowCounter, Antecedents<RisingSink>> search_;
};

/// The rarest at the root.
SharedOrder order_of(const Dataset& data, const BestRuleOptions& options) {
  const std::vector<bool> allowed = allowed_items({.exclude = options.exclude}, data.n_items());
  std::vector<Item> items;
  for (Item item = 0; item < data.n_items(); ++item)
    if (allowed[item] && data.item_counts()[item] >= options.min_count) items.push_back(item);
  std::ranges::stable_sort(items, {}, [&](Item item) { return data.item_counts()[item]; });
  return std::make_shared<const Order>(std::move(items));
}

}  // namespace

Rules best_rules(const Dataset& data, const BestRuleOptions& options, const Limits& limits) {
  validate(options.rules);
  if (options.min_count == 0 || options.rules.max_consequent != 1 || options.top.per)
    throw std::invalid_argument(
        "the search needs a min_count of at least 1, a max_consequent of 1 and no per");
  Budget budget(limits);
  Apart apart(data, options.top, budget);
  Merit merit(options.top.by, data.total_weight(), budget);
  const SharedOrder order = order_of(data, options);
  LevelRows by_level(data, *order, budget);
  const std::size_t longest = std::max<std::size_t>(options.max_length.value_or(SIZE_MAX), 1) - 1;

  const std::size_t depth = std::min<std::size_t>(order->height(), data.n_rows());

  // Short rules are found quickly, and the bar that they set spares most of the search for long
  // ones.
  const auto best = [&](std::uint64_t k) {
    Pass pass = {.best = Best(k, budget), .has_more = std::vector<char>(order->height() + 1, true)};
    for (pass.has_more[0] = false;
         pass.longest < longest && std::ranges::count(pass.has_more, true);) {
      pass.shortest = pass.longest + 1;
      pass.longest = std::min(longest, pass.longest < 4 ? std::max<std::size_t>(2 * pass.longest, 1)
                                                        : 4 * pass.longest);
      const auto make_worker = [&](Forest& forest, Share& share) {
        return std::make_unique<Searcher>(forest, share, data, options, by_level, pass);
      };
      Forest unused(order, budget);
      Stats ignored;
      OnThreads().run({make_worker, recursion_bytes(2 * depth + 2)}, unused, ignored);
      pass.best.trim();
    }
    return pass.best.take();
  };
  const Rules like(no_members(order, {data, options.min_count, options.min_count}, budget),
                   options.rules);
  return like.listed(apart.among(best, merit), budget.limits());
}

}  // namespace zdd
