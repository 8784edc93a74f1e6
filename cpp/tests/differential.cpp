// Mines seeded random datasets in every way, and compares with brute force.
//
//   differential FIRST_SEED SEEDS
//
// Every method runs on every target that it has. The order, the instruction set
// and the thread count turn with each run, so all their combinations come up.
// A third of the runs have constraints, some have `top_k`, and each dataset is
// split in two classes.
#include <array>
#include <bit>
#include <bitset>
#include <iostream>
#include <map>
#include <numeric>
#include <random>

#include "classes.hpp"
#include "support.hpp"

namespace {

using namespace zdd;
using namespace oracle;

constexpr std::size_t kMostRows = 1024, kMostSets = 1500;
constexpr std::size_t kMostCells = 1100;  // for the papers' miners, which take too long on more
using RowSet = std::bitset<kMostRows>;

Case make_case(std::mt19937_64& random) {
  const auto pick = [&](std::initializer_list<std::size_t> options) {
    return options.begin()[random() % options.size()];
  };
  const bool is_large = random() % 25 == 0;
  const std::size_t n_rows =
      is_large ? pick({63, 64, 65, 128, 129, 200, 400, kMostRows}) : random() % 20;
  Case made = {
      .rows = std::vector<Set>(n_rows),
      .weights = {},
      .n_items = is_large ? pick({7, 13, 16, 33, 63, 64, 65, 129, 400}) : 1 + random() % 10};
  const std::size_t percent = made.n_items > 129 ? 1 : pick({3, 20, 50, 80});
  for (Item item = 0; item < made.n_items; ++item) {
    const std::size_t kind = random() % 24, own = 1 + percent / 2 + random() % (percent + 1);
    for (Set& row : made.rows) {
      const bool copies = !row.empty() && row.back() + 1 == item;
      if (kind == 0 ? copies : (kind == 1 && item < 8) || random() % 110 < own) row.push_back(item);
    }
  }
  if (random() % 3 == 0)
    for (Set& row : made.rows)
      if (random() % 3 == 0) row = Set(made.rows[random() % n_rows]);
  if (const std::size_t heaviest = pick({1, 1, 1, 3, 700, std::size_t{1} << 34}); heaviest > 1)
    for (std::size_t row = 0; row < n_rows; ++row)
      made.weights.push_back(random() % 2 ? heaviest : 1 + random() % 2);
  return made;
}

/// Finds all frequent sets by trying every extension of every one.
class BruteForce {
 public:
  explicit BruteForce(const Case& data) : holders_(data.n_items) {
    for (std::size_t row = 0; row < data.rows.size(); ++row) {
      by_weight_[data.weights.empty() ? 1 : data.weights[row]].set(row);
      for (const Item item : data.rows[row]) holders_[item].set(row);
    }
  }

  /// Fails if there are too many.
  bool run(Count min_count) {
    found_.clear();
    Set prefix;
    return grow(prefix, RowSet().set(), min_count);
  }

  Counts select(Target target) const {
    Counts chosen = found_;
    for (const auto& [set, count] : found_)
      for (std::size_t i = 0; i < set.size(); ++i) {
        Set smaller = set;
        smaller.erase(smaller.begin() + static_cast<std::ptrdiff_t>(i));
        const bool is_level = found_.at(smaller) == count;
        if (target == Target::maximal || (target == Target::closed && is_level))
          chosen.erase(smaller);
        if (target == Target::generators && is_level) chosen.erase(set);
      }
    return chosen;
  }

 private:
  bool grow(Set& prefix, const RowSet& rows, Count min_count) {
    Count count = 0;
    for (const auto& [weight, with_weight] : by_weight_)
      count += weight * (rows & with_weight).count();
    if (count < min_count) return true;
    found_[prefix] = count;
    for (Item item = prefix.empty() ? 0 : prefix.back() + 1; item < holders_.size(); ++item) {
      prefix.push_back(item);
      if (found_.size() > kMostSets || !grow(prefix, rows & holders_[item], min_count))
        return false;
      prefix.pop_back();
    }
    return true;
  }

  std::vector<RowSet> holders_;
  std::map<Count, RowSet> by_weight_;
  Counts found_;
};

/// The first `k` by count, then length, then item order.
Batch best_of(const Counts& sets, std::size_t k) {
  std::vector<std::tuple<Count, std::size_t, Set>> ranked;
  for (const auto& [set, count] : sets) ranked.emplace_back(~count, set.size(), set);
  std::ranges::sort(ranked);
  ranked.resize(std::min(k, ranked.size()));
  Batch best;
  for (const auto& [inverse, length, set] : ranked)
    best.sets.push_back(set), best.counts.push_back(~inverse);
  return best;
}

/// Filters by length and item, and puts the two sides of that together again.
bool filters_agree(const Patterns& sets, const Counts& members, std::mt19937_64& random) {
  const Constraints wanted = some_constraints(sets.data().n_items(), random);
  const Counts expected = meeting(members, wanted);
  const Patterns kept = sets.filter(wanted);
  const Family &all = sets.family(), &part = kept.family();
  return counts_of(kept.to_batch()) == expected && ((all - part) | part).size() == all.size() &&
         (all & part).size() == Natural(expected.size()) &&
         Manager(all.order()).add(all).filter(wanted).freeze() == part;
}

/// Judges the members by each target.
bool sieves_agree(const Patterns& sets, const Counts& members, const BruteForce& brute,
                  const Limits& limits) {
  return std::ranges::all_of(
      std::array{Target::closed, Target::maximal, Target::generators}, [&](Target target) {
        Counts expected = brute.select(target);
        std::erase_if(expected, [&](const auto& entry) { return !members.contains(entry.first); });
        return counts_of(sets.only(target, limits).to_batch()) == expected;
      });
}

/// Tries every split with one item in the consequent, or with up to two.
bool rules_agree(const Patterns& sets, const Counts& members, const Counts& frequent,
                 std::mt19937_64& random) {
  const double confidence = static_cast<double>(1 + random() % 12) / 12;
  const std::size_t longest = 1 + random() % 2;
  std::map<std::pair<Set, Set>, std::array<Count, 3>> expected, found;
  for (const auto& [set, count] : members)
    for (std::size_t i = 0; i < set.size(); ++i)
      for (std::size_t j = i; j < (longest == 1 ? i + 1 : set.size()); ++j) {
        const Set consequent = i == j ? Set{set[i]} : Set{set[i], set[j]};
        Set antecedent;
        std::ranges::set_difference(set, consequent, std::back_inserter(antecedent));
        if (!antecedent.empty() && quotient(count, frequent.at(antecedent)) >= confidence)
          expected[{antecedent, consequent}] = {count, frequent.at(antecedent),
                                                frequent.at(consequent)};
      }
  for (const Rule rule : Rules(sets, {.min_confidence = confidence, .max_consequent = longest}))
    found[{Set(rule.antecedent.begin(), rule.antecedent.end()),
           Set(rule.consequent.begin(), rule.consequent.end())}] = {
        rule.count, rule.antecedent_count, rule.consequent_count};
  return found == expected;
}

/// The search with a rising bound, the walk by subsets, and plain comparison must find the same.
bool best_rules_agree(const Patterns& frequent, const Limits& limits) {
  const Rules all(frequent, {.min_confidence = 0.3});
  if (all.size(limits) > Natural(3000)) return true;
  const Rules compared = all.top(UINT64_MAX, Measure::lift, limits).non_redundant(limits);
  const auto same = [](const Rules& a, const Rules& b) {
    return std::ranges::equal(a, b, [](const Rule& x, const Rule& y) {
      return std::ranges::equal(x.antecedent, y.antecedent) &&
             std::ranges::equal(x.consequent, y.consequent) && x.count == y.count &&
             x.antecedent_count == y.antecedent_count;
    });
  };
  return std::ranges::all_of(
      std::array{Measure::leverage, Measure::lift, Measure::confidence, Measure::p_value},
      [&](Measure by) {
        const TopOptions top = {.k = 5, .by = by, .max_overlap = by == Measure::leverage ? 0.5 : 1};
        return same(compared.top(top, limits), all.non_redundant(limits).top(top, limits)) &&
               same(compared.top(top, limits),
                    best_rules(frequent.data(), {top, all.options(), frequent.min_count()},
                               limits)) &&
               same(all.top(top, limits), all.top(UINT64_MAX, by, limits).top(top, limits));
      });
}

/// Puts a result through the queries and the file format.
bool queries_agree(const Patterns& sets, const Counts& expected, const Limits& limits) {
  const Patterns loaded = std::get<Patterns>(from_bytes(to_bytes({sets}), "bytes").object);
  std::map<Count, Natural> by_count;
  for (const auto& [set, count] : expected) by_count[count] += 1;
  const Count middle = by_count.empty()
                           ? sets.min_count()
                           : std::next(by_count.begin(), std::ssize(by_count) / 2)->first;
  Counts common = expected;
  std::erase_if(common, [&](const auto& entry) { return entry.second < middle; });
  return loaded.by_count(limits) == by_count &&
         counts_of(loaded.filter({}, middle, limits).to_batch(limits)) == common &&
         counts_of(sets.top(common.size(), limits).to_batch()) == common &&
         counts_of(Cursor(sets.weighted()).next_batch(SIZE_MAX)) == expected;
}

/// Runs every piece with no time, so that each is handed back as often as it can be. The
/// instruction set changes from piece to piece, as it may in a cluster.
Patterns mine_by_pieces(const Dataset& data, const MineOptions& options) {
  return mine_in_pieces(data, options, 3, [&](const Spread& spread) {
    for (std::vector<Piece> pending = spread.pieces; !pending.empty();) {
      setenv("ZDD_SIMD", support::simd_levels()[pending.size() % support::simd_levels().size()], 1);
      const PieceResult result = mine_pieces(data, spread.options, {&pending.back(), 1}, 0);
      pending.pop_back();
      pending.insert(pending.end(), result.rest.begin(), result.rest.end());
      spread.deliver(to_bytes({result.sets}));
    }
  });
}

bool check(std::uint64_t seed, std::uint64_t& runs) {
  std::mt19937_64 random(seed);
  const Case made = make_case(random);
  const Dataset data(made.rows, made.weights);
  BruteForce brute(made);
  Count min_count = 1 + random() % 3 * (1 + data.total_weight() / 200);
  while (!brute.run(min_count)) min_count += 1 + min_count / 3;
  Set shuffled(data.n_items());
  std::iota(shuffled.begin(), shuffled.end(), 0);
  std::ranges::shuffle(shuffled, random);
  const ItemOrder orders[] = {
      {}, {ItemOrder::Rule::frequent_first}, {ItemOrder::Rule::item}, {.first = shuffled}};
  const std::vector<const char*>& levels = support::simd_levels();

  for (const Target target :
       {Target::frequent, Target::closed, Target::maximal, Target::generators}) {
    const Counts unconstrained = brute.select(target);
    std::vector<std::pair<Method, const char*>> ways;
    for (const char* level : levels) ways.emplace_back(Method::automatic, level);
    for (const Method method :
         {Method::zbdd, Method::zbdd_pruned, Method::wzdd, Method::wzdd_pruned, Method::rowwise})
      if ((method != Method::rowwise || target == Target::closed) &&
          data.n_rows() * data.n_items() <= kMostCells)
        ways.emplace_back(method, levels[random() % levels.size()]);
    for (const auto& [method, level] : ways) {
      setenv("ZDD_SIMD", level, 1);
      const std::size_t order = random() % std::size(orders);
      const Limits limits = {.threads = static_cast<unsigned>(1 + random() % 4)};
      MineOptions options = {
          target, min_count, {.min_length = random() % 2}, method, orders[order]};
      if (random() % 3 == 0) options.constraints = some_constraints(made.n_items, random);
      Counts expected = meeting(unconstrained, options.constraints);
      std::optional<Batch> best;
      if (random() % 6 == 0) {
        options.top_k = random() % 2 ? random() % 5 : random() % (expected.size() + 3);
        expected = counts_of(*(best = best_of(expected, *options.top_k)));
      }
      const Patterns sets = method == Method::automatic && random() % 16 == 0
                                ? mine_by_pieces(data, options)
                                : mine(data, options, limits);
      ++runs;
      const Batch found = sets.to_batch(limits);
      if (counts_of(found) == expected && (!best || found.sets == best->sets) &&
          (random() % 16 != 0 ||
           (queries_agree(sets, expected, limits) && filters_agree(sets, expected, random) &&
            sieves_agree(sets, expected, brute, limits) &&
            rules_agree(sets, expected, brute.select(Target::frequent), random))))
        continue;
      std::cerr << "seed " << seed << " differs: target " << static_cast<int>(target) << ", method "
                << static_cast<int>(method) << ", order " << order << ", " << level << ", "
                << limits.threads << " threads\n";
      return false;
    }
  }
  runs += 2;
  const Limits two_threads = {.threads = 2};
  if (!best_rules_agree(mine(data, {.min_count = min_count}), two_threads)) {
    std::cerr << "seed " << seed << " differs: best rules\n";
    return false;
  }
  if (classes_agree(made, min_count, brute.select(Target::frequent), random)) return true;
  std::cerr << "seed " << seed << " differs: classes\n";
  return false;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return std::cerr << "usage: differential FIRST_SEED SEEDS\n", 2;
  const std::uint64_t first = std::stoull(argv[1]), seeds = std::stoull(argv[2]);
  std::uint64_t runs = 0, failed = 0;
  for (std::uint64_t seed = first; seed < first + seeds; ++seed) failed += !check(seed, runs);
  std::cout << seeds << " datasets, " << runs << " runs, " << failed << " datasets differ\n";
  return failed > 0;
}
