// Contrasts, subgroups and significant sets by their definitions. The measures are the engine's
// own.
#pragma once

#include <cmath>
#include <set>

#include "oracle.hpp"
#include "support.hpp"

namespace oracle {

/// Splits the rows at random. `frequent` are the sets that reach `min_count` in all of them.
class Classes {
 public:
  Classes(const Case& all, Count min_count, const Counts& frequent, std::mt19937_64& random)
      : all_(all), min_count_(min_count), frequent_(frequent), random_(random) {
    Case sides[2];
    const Item telling = static_cast<Item>(random() % all.n_items);
    for (std::size_t row = 0; row < all.rows.size(); ++row) {
      is_control_.push_back(random() % 8 ? std::ranges::count(all.rows[row], telling)
                                         : random() % 2);
      sides[is_control_[row]].rows.push_back(all.rows[row]);
      sides[is_control_[row]].weights.push_back(all.weights.empty() ? 1 : all.weights[row]);
    }
    for (const Case& side : sides) groups_.emplace_back(side.rows, side.weights);
    for (const auto& [set, count] : frequent) in_cases_[set] = groups_[0].count(set);
  }

  bool has_both() const { return groups_[0].n_rows() > 0 && groups_[1].n_rows() > 0; }

  bool contrasts_agree() {
    ContrastOptions options = {min_count_, random_() % 3 * (1 + groups_[1].total_weight() / 8)};
    if (random_() % 2) options.constraints = some_constraints(all_.n_items, random_);
    Counts contrasts = in_cases_;
    std::erase_if(contrasts, [&](const auto& entry) {
      return entry.second < min_count_ || misses(entry.first) > options.max_count;
    });
    Counts minimal = contrasts;
    std::erase_if(minimal, [&](const auto& entry) {
      return any_smaller(entry.first,
                         [&](const Set& smaller) { return contrasts.contains(smaller); });
    });
    return std::ranges::all_of(std::array{true, false}, [&](bool is_minimal) {
      options.minimal = is_minimal;
      return agrees(contrast(groups_[0], groups_[1], options, limits()),
                    meeting(is_minimal ? minimal : contrasts, options.constraints));
    });
  }

  bool subgroups_agree() {
    Constraints wanted = random_() % 2 ? some_constraints(all_.n_items, random_) : Constraints{};
    wanted.min_length = 1, wanted.within.reset();
    const ContrastTop top = {1 + random_() % 8,
                             random_() % 2 ? ContrastMeasure::wracc : ContrastMeasure::p_value};
    const Contrasts found =
        subgroups(groups_[0], groups_[1],
                  {top, min_count_, wanted.max_length, wanted.include, wanted.exclude}, limits());
    Counts commoner = meeting(in_cases_, wanted);
    std::erase_if(commoner, [&](const auto& entry) {
      return entry.second < min_count_ || value(found, ContrastMeasure::wracc, entry.first) <= 0;
    });
    std::set<std::vector<bool>> seen;
    SetList best;
    for (const Set& set : ranking(found, commoner, top.by))
      if (best.size() < top.k && seen.insert(rows_of(set)).second) best.push_back(set);
    return found.to_batch().sets == best;
  }

  bool significant_agrees() {
    const bool are_closed = random_() % 2;
    SignificantOptions options = {random_() % 2 ? 0.05 : 0.4,
                                  random_() % 2 ? Alternative::two_sided : Alternative::greater,
                                  are_closed ? Target::closed : Target::generators, min_count_};
    if (random_() % 3 == 0) options.max_length = 1 + random_() % 6;
    if (random_() % 3 == 0) options.exclude = {static_cast<Item>(random_() % all_.n_items)};
    const Contrasts found = significant(groups_[0], groups_[1], options, limits());

    const Counts allowed = meeting(frequent_, {.exclude = options.exclude});
    Counts hypotheses = meeting(allowed, {.min_length = 1, .max_length = options.max_length});
    for (const auto& [set, count] : allowed)
      any_smaller(set, [&](const Set& smaller) {
        return frequent_.at(smaller) == count &&
               (hypotheses.erase(are_closed ? smaller : set), false);
      });
    std::multimap<double, Set> by_level;
    for (const auto& [set, count] : hypotheses) {
      const Count most = std::min(count, groups_[0].total_weight()),
                  fewest = count - std::min(count, groups_[1].total_weight());
      by_level.emplace(std::min(value(found, kLogP, most, count - most),
                                value(found, kLogP, fewest, count - fewest)),
                       set);
    }
    const double log_alpha = std::log(options.alpha) + kSlack;
    while (!by_level.empty() && by_level.rbegin()->first + std::log(by_level.size()) > log_alpha)
      by_level.erase(by_level.lower_bound(by_level.rbegin()->first - kSlack), by_level.end());
    Counts expected;
    for (const auto& [level, set] : by_level)
      if (value(found, kLogP, set) + std::log(by_level.size()) <= log_alpha)
        expected[set] = in_cases_.at(set);
    return found.correction()->tested == by_level.size() && agrees(found, expected);
  }

 private:
  static constexpr ContrastMeasure kLogP = ContrastMeasure::log_p_value;
  static constexpr double kSlack = 1e-10;

  static bool any_smaller(const Set& set, const auto& holds) {
    return std::ranges::any_of(set, [&](Item item) {
      Set smaller = set;
      std::erase(smaller, item);
      return holds(smaller);
    });
  }

  Limits limits() {
    setenv("ZDD_SIMD", support::simd_levels()[random_() % support::simd_levels().size()], 1);
    return {.threads = static_cast<unsigned>(1 + random_() % 4)};
  }
  Count misses(const Set& set) const { return frequent_.at(set) - in_cases_.at(set); }
  std::vector<bool> rows_of(const Set& set) const {
    std::vector<bool> rows;
    for (const Set& row : all_.rows) rows.push_back(std::ranges::includes(row, set));
    return rows;
  }

  static double value(const Contrasts& found, ContrastMeasure what, Count hits, Count misses) {
    return found.measure(what, {&hits, 1}, {&misses, 1})[0];
  }
  double value(const Contrasts& found, ContrastMeasure what, const Set& set) const {
    return value(found, what, in_cases_.at(set), misses(set));
  }

  /// P-values tie where these do.
  static double rounded_log_odds(double log_p) {
    return std::rint((log_p - std::log(0 - std::expm1(log_p))) * 0x1p34);
  }

  std::vector<Set> ranking(const Contrasts& found, const Counts& sets, ContrastMeasure by) const {
    std::set<std::tuple<double, std::size_t, Set>> ranked;
    for (const auto& [set, count] : sets)
      ranked.emplace(by == ContrastMeasure::p_value ? rounded_log_odds(value(found, kLogP, set))
                                                    : -value(found, by, set),
                     set.size(), set);
    std::vector<Set> order;
    for (const auto& entry : ranked) order.push_back(std::get<Set>(entry));
    return order;
  }

  /// Also through the file format and a ranking.
  bool agrees(const Contrasts& found, const Counts& expected) {
    const Contrasts loaded = std::get<Contrasts>(from_bytes(to_bytes({found}), "bytes").object);
    if (counts_of(loaded.to_batch()) != expected) return false;
    if (!has_both()) return true;
    const ContrastTop top = {1 + random_() % 4, static_cast<ContrastMeasure>(random_() % 3)};
    std::vector<Set> best = ranking(found, expected, top.by);
    best.resize(std::min<std::size_t>(best.size(), top.k));
    return loaded.top(top, limits()).to_batch().sets == SetList::from(best);
  }

  const Case& all_;
  Count min_count_;
  const Counts& frequent_;
  std::mt19937_64& random_;
  std::vector<bool> is_control_;
  std::vector<Dataset> groups_;
  Counts in_cases_;
};

inline bool classes_agree(const Case& all, Count min_count, const Counts& frequent,
                          std::mt19937_64& random) {
  Classes classes(all, min_count, frequent, random);
  return classes.contrasts_agree() &&
         (!classes.has_both() || (classes.subgroups_agree() && classes.significant_agrees()));
}

}  // namespace oracle
