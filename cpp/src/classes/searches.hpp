// What the searches for sets that tell classes apart share.
#pragma once

#include <functional>

#include "classes/groups.hpp"
#include "classes/margins.hpp"
#include "search/query.hpp"
#include "search/witnesses.hpp"

namespace zdd::detail {

/// The part of a goal that keeps to generators.
class AmongGenerators {
 public:
  AmongGenerators(const ItemIndex& index, const Order& order, std::size_t longest, Budget& budget)
      : order_(order), longest_(longest), witnesses_(index, budget) {}

  void enter(const Branch& branch, std::uint32_t) { witnesses_.push(order_.item(branch.level)); }
  void leave() { witnesses_.pop(); }

 protected:
  /// Nothing, unless the extension is a generator of all rows. The counter has seen to the last two
  /// items.
  Verdict if_generator(const Extension& extension, Verdict verdict) {
    return if_witnessed(extension, verdict, prefix().size() - !prefix().empty(), 0);
  }
  /// Nothing, unless the first `n` items have witnesses that weigh over `weight`.
  Verdict if_witnessed(const Extension& extension, Verdict verdict, std::size_t n, Count weight) {
    verdict.leads_on = verdict.leads_on && prefix().size() + 1 < longest_;
    return (verdict.is_wanted || verdict.leads_on) &&
                   witnesses_.survive(order_.item(extension.level), n, weight)
               ? verdict
               : Verdict{};
  }
  std::span<const Item> prefix() const { return witnesses_.items(); }

  const Order& order_;
  const std::size_t longest_;

 private:
  Witnesses witnesses_;
};

/// The sets that are frequent in the query's rows and have at most `max_count` in `controls`, and
/// of which no proper subset is so rare there.
NodeId find_minimal_contrasts(const Query& query, const Dataset& controls, Count max_count,
                              Forest& forest, Stats& stats);

/// Refuses an empty group. Returns the cases with every code that either group has.
Dataset checked_cases(const Dataset& cases, const Dataset& controls, Budget& budget);

/// Adds to the message of a limit what would shrink the search.
auto with_advice(const std::string& advice, const auto& search) {
  try {
    return search();
  } catch (const MemoryLimitError& error) {
    throw MemoryLimitError(error.what() + ("; " + advice));
  } catch (const TimeLimitError& error) {
    throw TimeLimitError(error.what() + ("; " + advice));
  }
}

inline std::string shorter_than(std::optional<std::size_t> max_length) {
  return !max_length       ? "pass max_length=2 or max_length=3, or "
         : *max_length > 1 ? "lower max_length, or "
                           : "";
}

}  // namespace zdd::detail
