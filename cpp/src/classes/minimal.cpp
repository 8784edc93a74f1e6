// The proper subsets of a minimal contrast are generators of the controls, so it is on their
// border.
#include "classes/searches.hpp"

namespace zdd::detail {
namespace {

class Border : public AmongGenerators {
 public:
  static constexpr bool kRises = false;

  Border(const Scope& scope, const ItemIndex& controls, Count max_count, const Order& order,
         Budget& budget)
      : AmongGenerators(controls, order, scope.longest, budget),
        least_(scope.least_hits),
        max_count_(max_count),
        misses_({controls.data().total_weight()}) {}

  Count least(std::size_t) const { return least_; }
  static bool take(const Extension&) { return true; }
  void enter(const Branch& branch, std::uint32_t at) {
    AmongGenerators::enter(branch, at), misses_.push_back(branch.misses());
  }
  void leave() { AmongGenerators::leave(), misses_.pop_back(); }

  Verdict judge(const Extension& extension) {
    const Count misses = extension.misses();
    if (misses <= max_count_)
      return if_witnessed(extension, {.is_wanted = true}, prefix().size(), max_count_ - misses);
    return if_witnessed(extension, {.leads_on = misses < misses_.back()}, prefix().size(), 0);
  }

 private:
  Count least_, max_count_;
  std::vector<Count> misses_;  // along the path
};

}  // namespace

NodeId find_minimal_contrasts(const Query& query, const Dataset& controls, Count max_count,
                              Forest& forest, Stats& stats) {
  if (controls.total_weight() <= max_count) return kUnit;
  Budget& budget = forest.budget();
  const Packed packed(query.data, controls, budget);
  const Scope scope = {packed, query.is_allowed, query.min_count, query.max_length};
  const ItemIndex index(controls, query.open_items(*forest.order()), budget);
  return search_generators(
      scope, [&] { return Border(scope, index, max_count, *forest.order(), budget); }, forest,
      stats);
}

}  // namespace zdd::detail
