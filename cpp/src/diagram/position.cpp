#include "diagram/position.hpp"

#include <bit>
#include <random>

#include "diagram/algebra.hpp"
#include "diagram/frozen.hpp"
#include "runtime/growing.hpp"

namespace zdd {
namespace detail {
namespace {

/// The first `n` sets of `f`. It is the same node in `forest` as in the diagram that gave `sizes`.
template <class Number>
NodeId first_sets(Forest& forest, const std::vector<Number>& sizes, NodeId f, Number n) {
  if (n >= sizes[f]) return f;
  if (n == Number{0}) return kEmpty;
  const Node node = forest[f];
  if (n <= sizes[node.lo]) return first_sets(forest, sizes, node.lo, std::move(n));
  n -= sizes[node.lo];
  return forest.make(node.level, first_sets(forest, sizes, node.hi, std::move(n)), node.lo);
}

/// Rebuilds a family without the positions that are not chosen.
struct Chooser {
  Forest& forest;
  Frozen diagram;
  const std::vector<std::uint64_t>& sizes;
  Buffer<std::uint32_t> chosen_before;  // by position

  NodeId operator()(NodeId f, std::uint64_t first) {
    const std::uint64_t chosen = chosen_before[first + sizes[f]] - chosen_before[first];
    if (chosen == 0) return kEmpty;
    if (chosen == sizes[f]) return diagram.kept(f);
    forest.tick();
    const Node n = diagram[f];
    const NodeId lo = (*this)(n.lo, first);
    return forest.make(n.level, (*this)(n.hi, first + sizes[n.lo]), lo);
  }
};

Natural draw_below(const Natural& bound, std::mt19937_64& random) {
  const int spare_bits = std::countl_zero(bound.limbs().back());
  for (std::vector<std::uint64_t> limbs(bound.limbs().size());;) {
    for (std::uint64_t& limb : limbs) limb = random();
    limbs.back() >>= spare_bits;
    if (Natural drawn = Natural::from_limbs(limbs); drawn < bound) return drawn;
  }
}

}  // namespace

SharedDiagram sets_at(const Diagram& diagram, std::span<const std::uint32_t> positions,
                      Budget& budget) {
  const std::vector<std::uint64_t> sizes = *small_sizes(diagram, budget);
  return derive(diagram.order, budget, [&](Forest& forest) {
    Chooser choose = {forest, {forest, diagram}, sizes, {budget, sizes[diagram.root] + 1, 0}};
    Buffer<std::uint32_t>& before = choose.chosen_before;
    for (const std::uint32_t position : positions) before[position + 1] = 1, forest.tick();
    for (std::size_t i = 1; i < before.size(); ++i, forest.tick()) before[i] += before[i - 1];
    return choose(diagram.root, 0);
  });
}

std::vector<std::size_t> ranks_of(const std::vector<Natural>& positions, const Natural& size,
                                  Budget& budget) {
  Ticker ticker(budget);
  const Charge charge(budget, 2 * positions.size() * sizeof(std::size_t));
  std::vector<std::size_t> ascending(positions.size()), ranks(positions.size());
  for (std::size_t i = 0; i < positions.size(); ++i, ticker.tick()) ascending[i] = i;
  const auto position_of = [&](std::size_t i) -> const Natural& {
    ticker.tick(4);
    return positions[i];
  };
  std::ranges::sort(ascending, {}, position_of);
  if (!positions.empty() && positions[ascending.back()] >= size)
    throw std::out_of_range("there is no set at that position");
  if (std::ranges::adjacent_find(ascending, {}, position_of) != ascending.end())
    throw std::invalid_argument("a position is given twice");
  for (std::size_t rank = 0; rank < ranks.size(); ++rank, ticker.tick(8))
    ranks[ascending[rank]] = rank;
  return ranks;
}

std::vector<Natural> draw_positions(const Natural& size, std::uint64_t n, std::uint64_t seed,
                                    Budget& budget) {
  if (Natural(n) > size)
    throw std::invalid_argument("cannot draw " + std::to_string(n) + " sets from " +
                                size.to_string());
  const std::size_t bytes_each = 96 + 2 * size.limbs().size_bytes();
  const Charge charge(budget, std::min<std::uint64_t>(n, SIZE_MAX / 2 / bytes_each) * bytes_each);
  Ticker ticker(budget);
  std::vector<Natural> positions;
  make_room(positions, n, budget);
  std::vector<const Natural*> table;  // open addressing
  pad_with_zeros(table, std::bit_ceil(2 * n), budget);
  const auto add_if_new = [&](const Natural& position) {
    std::uint64_t at = 0;
    for (const std::uint64_t limb : position.limbs()) at = std::rotl(mix(limb, at), 32);
    for (; table[at &= table.size() - 1]; ++at)
      if (*table[at] == position) return false;
    table[at] = &positions.emplace_back(position);
    return true;
  };
  std::mt19937_64 random(seed);
  // Floyd's method: one draw for each position, however full the sample is.
  for (Natural bound = size - Natural(n); positions.size() < n; ticker.tick(50)) {
    const Natural newest = bound;
    if (!add_if_new(draw_below(bound += 1, random))) add_if_new(newest);
  }
  std::sort(positions.begin(), positions.end(),
            [&](const Natural& a, const Natural& b) { return ticker.tick(2), a < b; });
  for (std::size_t left = positions.size(); left > 1; --left, ticker.tick(20))
    std::swap(positions[left - 1], positions[*draw_below(left, random).to_uint64()]);
  return positions;
}

}  // namespace detail

using namespace detail;

Family Family::slice(const Natural& first, const Natural& last, const Limits& limits) const {
  return Family(derive(*diagram_, limits, [&](Forest& forest, NodeId f) {
    // Thawing into an empty forest keeps each node's number.
    return with_sizes(*diagram_, forest.budget(),
                      [&]<class Number>(const std::vector<Number>& sizes) {
                        const auto capped = [&](const Natural& position) {
                          return as_number<Number>(std::min(position, Natural(sizes[f])));
                        };
                        return subtract(forest, first_sets(forest, sizes, f, capped(last)),
                                        first_sets(forest, sizes, f, capped(first)));
                      });
  }));
}

Family Family::at(const std::vector<Natural>& positions, const Limits& limits) const {
  Budget budget(limits);
  SetList sets;
  Charge charge(budget);
  with_sizes(*diagram_, budget, [&]<class Number>(const std::vector<Number>& sizes) {
    const Natural size = sizes[diagram_->root];
    for (const Natural& position : positions) {
      if (position >= size) throw std::out_of_range("there is no set at that position");
      append(sets, set_at(*diagram_, sizes, as_number<Number>(position)), budget);
      charge.set(sets.capacity_bytes());
      budget.check();
    }
  });
  return Family(
      derive(diagram_->order, budget, [&](Forest& forest) { return forest.build(sets); }));
}

Family Family::sample(std::uint64_t n, std::uint64_t seed, const Limits& limits) const {
  Budget budget(limits);
  return at(draw_positions(family_size(*diagram_, budget), n, seed, budget), budget.limits());
}

}  // namespace zdd
