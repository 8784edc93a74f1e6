// Each query opens the call's budget, checks its arguments, and asks the result.
#include "zdd/patterns.hpp"

#include <algorithm>

#include "diagram/position.hpp"
#include "query/result.hpp"
#include "runtime/growing.hpp"

namespace zdd {

using namespace detail;

namespace {

template <class Answer, class... Parameters, class... Arguments>
Answer ask(const Result& result, const Limits& limits, Answer (Result::*query)(Parameters...) const,
           const Arguments&... arguments) {
  Budget budget(limits);
  return (result.*query)(arguments..., budget);
}

}  // namespace

SharedResult Result::slice(const Natural& first, const Natural& last, Budget& budget) const {
  return part(paths.slice(first, last, budget.limits()), origin, budget);
}

Batch Result::at(const std::vector<Natural>& positions, Budget& budget) const {
  return part(paths.at(positions, budget.limits()), origin, budget)->list_all(budget);
}

SharedResult Result::occurring(Budget& budget) const {
  return origin.least_count > 0 ? shared_from_this() : filter({}, 1, budget);
}

const Dataset& Patterns::data() const { return result_->origin.data; }
Count Patterns::min_count() const { return result_->origin.min_count; }
const Stats& Patterns::stats() const { return result_->origin.stats; }
std::span<const Item> Patterns::order() const { return result_->item_order()->from_root(); }
Natural Patterns::size(const Limits& limits) const { return result_->paths.size(limits); }
bool Patterns::empty() const { return result_->paths.empty(); }
bool Patterns::is_ranked() const { return result_->stored().listing != nullptr; }
std::size_t Patterns::node_count() const { return result_->paths.node_count(); }
bool Patterns::contains(std::span<const Item> items) const { return result_->contains(items); }

const Family& Patterns::family(const Limits& limits) const {
  Budget budget(limits);
  return result_->over_items(budget).paths;
}

std::map<std::size_t, Natural> Patterns::by_length(const Limits& limits) const {
  return ask(*result_, limits, &Result::by_length);
}

std::map<Item, Natural> Patterns::by_item(const Limits& limits) const {
  return ask(*result_, limits, &Result::by_item);
}

std::map<Count, Natural> Patterns::by_count(const Limits& limits) const {
  return ask(*result_, limits, &Result::by_count);
}

Batch Patterns::to_batch(const Limits& limits) const {
  return ask(*result_, limits, &Result::list_all);
}

Patterns Patterns::filter(const Constraints& constraints, Count least_count,
                          const Limits& limits) const {
  if (least_count != 0 && least_count < min_count())
    throw std::invalid_argument("min_count " + std::to_string(least_count) + " is below the " +
                                std::to_string(min_count()) +
                                " that these sets were mined at; mine again");
  return Patterns(ask(*result_, limits, &Result::filter, constraints, least_count));
}

Patterns Patterns::only(Target target, const Limits& limits) const {
  if (target == Target::frequent || empty()) return *this;
  Budget budget(limits);
  return Patterns(result_->occurring(budget)->only(target, budget));
}

Patterns Patterns::top(std::uint64_t k, const Limits& limits) const {
  return Patterns(ask(*result_, limits, &Result::top, k));
}

Patterns Patterns::slice(const Natural& first, const Natural& last, const Limits& limits) const {
  return Patterns(ask(*result_, limits, &Result::slice, first, last));
}

Patterns Patterns::combine(SetOperation operation, const Patterns& other,
                           const Limits& limits) const {
  if (data() != other.data())
    throw std::invalid_argument("the patterns are of two datasets; combine their families");
  if (operation == SetOperation::meet || operation == SetOperation::join)
    throw std::invalid_argument("meet and join are operations on families");
  Budget budget(limits);
  const Result &own = *result_, &theirs = *other.result_;
  const bool is_within_own =
      operation == SetOperation::subtract || operation == SetOperation::intersect;
  const auto [lower, higher] = std::minmax(own.origin.min_count, theirs.origin.min_count);
  const auto [rarer, commoner] = std::minmax(own.origin.least_count, theirs.origin.least_count);
  const Origin origin = operation == SetOperation::subtract ? own.origin
                        : is_within_own ? Origin{data(), higher, commoner, stats()}
                                        : Origin{data(), lower, rarer, stats()};
  const auto in_form_of = [&](const Result& first, SetOperation how,
                              const Result& second) -> SharedResult {
    const std::optional<Family> paths = first.as_own_paths(second, !is_within_own, budget);
    return paths ? first.part(first.paths.combine(how, *paths, budget.limits()), origin, budget)
                 : nullptr;
  };
  if (const SharedResult sets = in_form_of(own, operation, theirs)) return Patterns(sets);
  // What keeps its own order needs only the others' sets that it has too.
  const SharedResult relevant =
      in_form_of(theirs, is_within_own ? SetOperation::intersect : operation, own);
  if (relevant && !is_within_own) return Patterns(relevant);
  const Result& listed = own.over_items(budget);
  const Family sets = listed.paths.combine(
      operation, (relevant ? *relevant : theirs).over_items(budget).paths, budget.limits());
  return Patterns(is_within_own ? listed.part(sets, origin, budget) : by_items(sets, origin));
}

Patterns Patterns::renamed(std::span<const Item> codes, Dataset data, const Limits& limits) const {
  const Family sets = family(limits).renamed(codes);
  for (const Item item : sets.order())
    if (item >= data.n_items()) throw std::invalid_argument("a code is beyond the data's items");
  Origin origin = result_->origin;
  origin.data = std::move(data);
  return Patterns(by_items(sets, origin));
}

Patterns Patterns::at(const std::vector<Natural>& positions, const Limits& limits) const {
  Budget budget(limits);
  const std::vector<std::size_t> ranks = ranks_of(positions, size(budget.limits()), budget);
  Batch chosen = select(result_->at(positions, budget), ranks, budget);
  return Patterns(ranked(std::move(chosen), result_->item_order(), result_->origin, budget));
}

Patterns Patterns::sample(std::uint64_t n, std::uint64_t seed, const Limits& limits) const {
  Budget budget(limits);
  return at(draw_positions(size(budget.limits()), n, seed, budget), budget.limits());
}

}  // namespace zdd
