// Sets that tell two groups of rows apart. Cases and controls use the same item codes. Of N rows P
// are cases, and a set is in p cases and n controls. Weights count as repeated rows.
#pragma once

#include <optional>

#include "zdd/patterns.hpp"

namespace zdd {

enum class ContrastMeasure {
  count,        ///< p
  growth,       ///< (p / P) / (n / (N - P)); infinite if n is 0
  wracc,        ///< (p - (p + n) P / N) / N
  p_value,      ///< of Fisher's exact test, uncorrected
  log_p_value,  ///< its natural log, which does not round to 0
};

enum class Alternative {
  greater,    ///< the chance of p or more
  two_sided,  ///< that of all tables that are no likelier
};

/// What `significant` tested. All are 0 if that was nothing.
struct Correction {
  double threshold = 0;
  std::uint64_t tested = 0;
  Count least_count = 0;  ///< the least p + n at which a set could be tested
};

/// Highest first, but lowest for a p-value. Ties go shorter first, and then in item order.
struct ContrastTop {
  std::uint64_t k = 10;
  ContrastMeasure by = ContrastMeasure::wracc;
  /// A set is skipped if its rows have a Jaccard index above this with those of one that was taken.
  double max_overlap = 1;
};

/// Patterns whose counts are those in the cases, with the controls. `count_each` counts in those.
class Contrasts : public Patterns {
 public:
  Contrasts(Patterns sets, Dataset controls, Alternative alternative = Alternative::greater,
            std::optional<Correction> correction = {})
      : Patterns(std::move(sets)),
        controls_(std::move(controls)),
        alternative_(alternative),
        correction_(correction) {}

  const Dataset& controls() const { return controls_; }
  Alternative alternative() const { return alternative_; }
  const std::optional<Correction>& correction() const { return correction_; }
  /// The answer to a query of these, such as `filter`, with the same controls.
  Contrasts like(Patterns sets) const {
    return {std::move(sets), controls_, alternative_, correction_};
  }

  std::vector<double> measure(ContrastMeasure what, std::span<const Count> counts,
                              std::span<const Count> control_counts,
                              const Limits& limits = {}) const;
  using Patterns::top;
  Contrasts top(const ContrastTop& top, const Limits& limits = {}) const;

 private:
  Dataset controls_;
  Alternative alternative_;
  std::optional<Correction> correction_;
};

struct ContrastOptions {
  Count min_count = 1;  ///< in the cases
  Count max_count = 0;  ///< in the controls
  /// Keeps only the sets of which no proper subset meets both bounds.
  bool minimal = true;
  Constraints constraints = {.min_length = 1};
};

/// The sets that are frequent in `cases` and rare in `controls`.
Contrasts contrast(const Dataset& cases, const Dataset& controls, const ContrastOptions& options,
                   const Limits& limits = {});

struct SubgroupOptions {
  ContrastTop top = {};  ///< by wracc or by a one-sided p-value
  Count min_count = 1;   ///< in the cases
  std::optional<std::size_t> max_length = {};
  std::vector<Item> include = {}, exclude = {};
};

/// The best sets that are commoner in the cases, exactly. Sets with the same rows are one subgroup,
/// which is given as the first of them.
Contrasts subgroups(const Dataset& cases, const Dataset& controls, const SubgroupOptions& options,
                    const Limits& limits = {});

struct SignificantOptions {
  double alpha = 0.05;
  Alternative alternative = Alternative::two_sided;
  /// The hypotheses, among all rows: closed sets, or generators, which are the default with a
  /// `max_length`.
  std::optional<Target> target = {};
  Count min_count = 1;  ///< of p + n
  std::optional<std::size_t> max_length = {};
  std::vector<Item> exclude = {};  ///< dropped from the rows first
};

/// Every set that passes Tarone's correction, so that the chance of any false one is at most
/// `alpha`. That holds only if the items were chosen without these rows' classes.
Contrasts significant(const Dataset& cases, const Dataset& controls,
                      const SignificantOptions& options = {}, const Limits& limits = {});

}  // namespace zdd
