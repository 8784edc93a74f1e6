#include <algorithm>
#include <bit>
#include <utility>

#include "diagram/diagram.hpp"
#include "query/result.hpp"
#include "rules/rule_set.hpp"
#include "saved/format.hpp"
#include "zdd/output.hpp"
#include "zdd/saved.hpp"

namespace zdd {
namespace {

using namespace detail;

class Writer {
 public:
  explicit Writer(Budget& budget) : budget_(budget), ticker_(budget), charge_(budget) {}

  void number(std::uint64_t value) {
    for (; value >= 128; value >>= 7) bytes_.push_back(static_cast<char>(value | 128));
    bytes_.push_back(static_cast<char>(value));
    if (ticker_.tick()) charge_.set(bytes_.capacity());
  }

  void text(std::string_view value) {
    number(value.size());
    bytes_ += value;
  }

  void write(const SetList& sets) {
    number(sets.size());
    for (std::size_t i = 0; i < sets.size(); ++i) {
      number(sets[i].size());
      for (Item next = 0; const Item item : sets[i]) number(item - std::exchange(next, item + 1));
    }
  }

  void write(std::span<const Count> values) {
    number(values.size());
    for (const Count value : values) number(value);
  }

  void write(const Dataset& data) {
    write(data.rows());
    write(data.weights());
  }

  void write(const Order& order) {
    number(order.height());
    for (const Item item : order.from_root()) number(item);
  }

  void write(const Diagram& diagram) {
    write(*diagram.order);
    number(diagram.root);
    for (NodeId id = kUnit + 1; id <= diagram.root; ++id) {
      const Node node = diagram[id];
      number(node.level);
      if (node.level == 0) {
        number(diagram.weight(id));
      } else {
        for (const NodeId child : {node.hi, node.lo})
          number(child <= kUnit ? child : id - child + 1);
      }
    }
  }

  void write(const Family& family) { write(*family.diagram()); }
  void write(const WeightedFamily& family) { write(*family.diagram()); }

  void write(const Patterns& patterns) {
    const auto& [data, min_count, least_count, stats] = patterns.result().origin;
    const Stored stored = patterns.result().stored();
    write(data);
    for (const std::uint64_t value :
         {min_count, least_count, std::bit_cast<std::uint64_t>(stats.seconds), stats.output_nodes,
          stats.total_nodes, stats.cache_hits, stats.bytes,
          static_cast<std::uint64_t>(stored.form)})
      number(value);
    if (stored.item_order) write(*stored.item_order);
    write(patterns.result().paths);
    if (stored.listing) write(stored.listing->sets), write(stored.listing->counts);
  }

  void write(const Contrasts& sets) {
    write(static_cast<const Patterns&>(sets));
    write(sets.controls());
    number(static_cast<std::uint64_t>(sets.alternative()));
    number(sets.correction().has_value());
    if (const auto& correction = sets.correction())
      number(std::bit_cast<std::uint64_t>(correction->threshold)), number(correction->tested),
          number(correction->least_count);
  }

  void write(const Rules& rules) {
    const RuleSet& set = rules.set();
    write(set.members);
    for (const double bound : {set.options.min_confidence, set.options.min_lift})
      number(std::bit_cast<std::uint64_t>(bound));
    number(set.options.max_consequent);
    for (const auto& side : {set.options.antecedent, set.options.consequent}) {
      number(side.has_value());
      std::vector<Count> codes;
      for (const Item item : side.value_or(std::vector<Item>()))
        if (item < rules.data().n_items()) codes.push_back(item);
      write(codes);
    }
    number(set.listing ? 2 : set.only.has_value());
    if (set.only) write(*set.only);
    if (!set.listing) return;
    write(set.listing->antecedents), write(set.listing->consequents);
    write(set.listing->counts), write(set.listing->antecedent_counts),
        write(set.listing->consequent_counts);
  }

  std::string finish() {
    const std::uint32_t sum = checksum(bytes_, budget_);
    for (int shift = 0; shift < 32; shift += 8) bytes_.push_back(static_cast<char>(sum >> shift));
    return std::move(bytes_);
  }

 private:
  Budget& budget_;
  Ticker ticker_;
  Charge charge_;
  std::string bytes_ = std::string(kSavedSignature);
};

std::vector<std::uint64_t> labels_of(const Dataset& data) {
  std::vector<std::uint64_t> labels;
  for (Item code = 0; code < data.n_items(); ++code) labels.push_back(data.label(code));
  return labels;
}

std::vector<std::uint64_t> labels_of(const Patterns& patterns) {
  return labels_of(patterns.data());
}

std::vector<std::uint64_t> labels_of(const Contrasts& sets) {
  return labels_of(sets.data().n_items() < sets.controls().n_items() ? sets.controls()
                                                                     : sets.data());
}

std::vector<std::uint64_t> labels_of(const Rules& rules) { return labels_of(rules.data()); }

std::vector<std::uint64_t> labels_of(const auto& family) {
  const std::span<const Item> items = family.diagram()->order->from_root();
  std::vector<std::uint64_t> codes;
  for (const Item item : items)
    while (codes.size() <= item) codes.push_back(codes.size());
  return codes;
}

std::string json_array(const std::vector<std::uint64_t>& numbers) {
  std::string text = "[";
  for (const std::uint64_t number : numbers)
    text.append(text.size() > 1, ',').append(std::to_string(number));
  return text + "]";
}

}  // namespace

std::string to_bytes(const Saved& saved, const Limits& limits) {
  Budget budget(limits);
  Writer writer(budget);
  const auto* const sets = std::get_if<Patterns>(&saved.object);
  const bool has_weighted_row_form = sets && !sets->data().weights().empty() &&
                                     sets->result().stored().form == Stored::Form::by_rows;
  const std::uint64_t version =
      !saved.fitted_rows.empty() || std::holds_alternative<Contrasts>(saved.object) ? 3
      : !saved.classes.empty() || std::holds_alternative<Rules>(saved.object) ||
              has_weighted_row_form
          ? 2
          : 1;
  writer.number(version);
  writer.number(saved.object.index());
  std::visit(
      [&](const auto& object) {
        const std::vector<std::uint64_t> numbers = labels_of(object);
        writer.number(numbers.size());
        writer.text(saved.labels.empty() ? json_array(numbers) : saved.labels);
        writer.text(saved.row_ids);
        if (version >= 2) writer.text(saved.classes);
        if (version >= 3) writer.text(saved.fitted_rows);
        writer.write(object);
      },
      saved.object);
  return writer.finish();
}

void save(const Saved& saved, const std::filesystem::path& path, const Limits& limits) {
  OutputFile file(path);
  file.write(to_bytes(saved, limits));
  file.commit();
}

}  // namespace zdd
