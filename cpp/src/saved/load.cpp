// The checksum catches accidents. Every value is checked too, so that no file can break the engine.
#include "saved/load.hpp"

#include <bit>
#include <cerrno>
#include <charconv>
#include <fstream>
#include <system_error>

#include "diagram/fold.hpp"
#include "diagram/forest.hpp"
#include "diagram/item_weights.hpp"
#include "query/result.hpp"
#include "rules/rule_set.hpp"
#include "saved/format.hpp"
#include "zdd/saved.hpp"

namespace zdd {
namespace {

using namespace detail;

/// The numbers of a JSON array that has nothing else. Otherwise none.
std::vector<std::uint64_t> whole_numbers(std::string_view json) {
  std::vector<std::uint64_t> numbers;
  const char* at = json.data();
  for (const char* const end = at + json.size();
       end - at > 1 && *at == (numbers.empty() ? '[' : ',');) {
    const auto parsed = std::from_chars(at + 1, end, numbers.emplace_back());
    if (parsed.ec != std::errc{}) return {};
    at = parsed.ptr;
  }
  return json.substr(static_cast<std::size_t>(at - json.data())) == "]"
             ? numbers
             : std::vector<std::uint64_t>();
}

class Reader {
 public:
  Reader(std::string_view body, const std::string& name, Budget& budget)
      : rest_(body), name_(name), budget_(budget), ticker_(budget), charge_(budget, body.size()) {}

  Saved read() {
    const Kind kind = header();
    Saved saved = {Family(), labels_, row_ids_, n_codes_, classes_, fitted_rows_};
    if (kind == Kind::dataset) saved.object = dataset();
    if (kind == Kind::family) saved.object = Family(diagram(false, n_codes_));
    if (kind == Kind::weighted_family)
      saved.object = WeightedFamily(diagram(true, n_codes_), budget_.limits());
    if (kind == Kind::patterns) saved.object = Patterns(result());
    if (kind == Kind::rules) saved.object = rules();
    if (kind == Kind::contrasts) saved.object = contrasts();
    require(rest_.empty());
    return saved;
  }

  NodeId read_family(Forest& forest) {
    require(header() == Kind::family);
    if (!std::ranges::equal(order(n_codes_)->from_root(), forest.order()->from_root()))
      throw InputError(name_ + " has another item order");
    const NodeId root = nodes(forest, false);
    require(rest_.empty());
    return root;
  }

 private:
  Kind header() {
    const std::uint64_t version = number();
    require(version > 0);
    if (version > kFormatVersion)
      throw InputError(name_ + " has format version " + std::to_string(version) +
                       "; upgrade zdd to read it");
    const auto kind =
        static_cast<Kind>(at_most(static_cast<std::uint64_t>(version < 2   ? Kind::patterns
                                                             : version < 3 ? Kind::rules
                                                                           : Kind::contrasts)));
    n_codes_ = length();  // each has a label, and so a byte
    labels_ = text();
    row_ids_ = text();
    if (version >= 2) classes_ = text();
    if (version >= 3) fitted_rows_ = text();
    return kind;
  }

  void require(bool holds) const {
    if (!holds) throw InputError(name_ + " is damaged: its content is not consistent");
  }

  std::uint64_t number() {
    ticker_.tick();
    std::uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
      require(!rest_.empty() && shift < 64);
      const auto byte = static_cast<unsigned char>(rest_.front());
      rest_.remove_prefix(1);
      value |= std::uint64_t{byte & 127u} << shift;
      if (byte < 128) return value;
    }
  }

  void skip_numbers(std::size_t count) {
    ticker_.tick(count);
    std::size_t at = 0;
    for (; count > 0 && at < rest_.size(); ++at)
      count -= static_cast<unsigned char>(rest_[at]) < 128;
    require(count == 0);
    rest_.remove_prefix(at);
  }

  std::uint64_t at_most(std::uint64_t most) {
    const std::uint64_t value = number();
    require(value <= most);
    return value;
  }

  /// Of a list whose elements take a byte or more, so that no length can ask for much memory.
  std::size_t length() {
    const std::uint64_t value = number();
    require(value <= rest_.size() && value < UINT32_MAX);
    return value;
  }

  Count positive() {
    const Count value = at_most(Dataset::kMaxWeight + 1);
    require(value > 0);
    return value;
  }

  std::string text() {
    const std::size_t size = length();
    return std::string(std::exchange(rest_, rest_.substr(size)).substr(0, size));
  }

  Item code(std::uint64_t least, std::size_t n_codes) {
    const std::uint64_t value = least + at_most(n_codes);
    require(value < n_codes);
    return static_cast<Item>(value);
  }

  template <class T>
  void reserve(std::vector<T>& values, std::size_t size) {
    budget_.require_room(size * sizeof(T));
    make_room(values, size, budget_);
  }

  SetList sets() {
    SetList list;
    const std::size_t n_sets = length();
    // A first pass finds the size, so that the list is made once.
    const std::string_view start = rest_;
    std::size_t n_items = 0;
    for (std::size_t left = n_sets; left > 0; --left) {
      const std::size_t items = length();
      n_items += items;
      skip_numbers(items);
    }
    rest_ = start;
    reserve(list.offsets, n_sets);
    reserve(list.items, n_items);
    for (std::size_t left = n_sets; left > 0; --left) {
      for (std::uint64_t items = length(), next = 0; items > 0; --items)
        next = list.items.emplace_back(code(next, n_codes_)) + std::uint64_t{1};
      list.offsets.push_back(list.items.size());
    }
    return list;
  }

  std::vector<Count> counts() {
    std::vector<Count> values;
    const std::size_t size = length();
    reserve(values, size);
    while (values.size() < size) values.push_back(positive());
    return values;
  }

  Dataset dataset() {
    SetList rows = sets();
    std::vector<Count> weights = counts();
    std::vector<std::uint64_t> labels = whole_numbers(labels_);
    if (labels.size() != n_codes_) {
      labels.resize(n_codes_);
      for (std::size_t i = 0; i < n_codes_; ++i) labels[i] = i;
    }
    return Dataset(std::move(rows), std::move(weights), std::move(labels), budget_.limits());
  }

  SharedOrder order(std::size_t n_codes) {
    std::vector<Item> items(length());
    for (Item& item : items) item = code(0, n_codes);
    return std::make_shared<const Order>(std::move(items));
  }

  SharedDiagram diagram(bool is_weighted, std::size_t n_codes) {
    Forest forest(order(n_codes), budget_);
    return forest.freeze(nodes(forest, is_weighted));
  }

  /// They are made anew, so the result is canonical whatever the file says.
  NodeId nodes(Forest& forest, bool is_weighted) {
    const auto root =
        static_cast<NodeId>(at_most(std::min<std::size_t>(rest_.size() + 1, INT32_MAX)));
    Buffer<NodeId> image(budget_, std::max(root, kUnit) + 1);
    image[kEmpty] = kEmpty;
    image[kUnit] = kUnit;
    for (NodeId id = kUnit + 1; id <= root; ++id) {
      const auto level = static_cast<Level>(at_most(forest.order()->height()));
      if (level == 0) {
        require(is_weighted);
        image[id] = forest.leaf(at_most(Dataset::kMaxWeight));
        continue;
      }
      NodeId children[2];
      for (NodeId& child : children) {
        const auto distance = static_cast<NodeId>(at_most(id));
        child = image[distance <= kUnit ? distance : id + 1 - distance];
        require(forest[child].level < level);
      }
      image[id] = forest.make(level, children[0], children[1]);
    }
    return image[root];
  }

  SharedResult row_sets(const Origin& origin) {
    const Dataset& data = origin.data;
    const SharedOrder items = order(n_codes_);
    require(items->height() == n_codes_ && data.n_rows() <= kMostRowsInRowForm &&
            origin.min_count > 0 && origin.least_count > 0);
    const SharedDiagram rows = diagram(false, data.n_rows());
    require(rows->order->height() == data.n_rows());
    const std::vector<Count> ones(data.n_rows(), 1);
    require(lightest_weight(*rows, data.weights().empty() ? ones : data.weights(), budget_) >=
            origin.least_count);
    return by_rows(Family(rows), origin, items);
  }

  SharedResult result() {
    using Form = Stored::Form;
    const Origin origin = {
        dataset(),
        at_most(Dataset::kMaxWeight + 1),
        at_most(Dataset::kMaxWeight + 1),
        {std::bit_cast<double>(number()), number(), number(), number(), number()}};
    const auto form = static_cast<Form>(at_most(static_cast<std::uint64_t>(Form::by_rows)));
    if (form == Form::by_rows) return row_sets(origin);
    const Dataset& data = origin.data;
    const Family family(diagram(false, n_codes_));
    for (const Item item : family.diagram()->items())
      require(data.item_counts()[item] >= origin.least_count);
    require(origin.min_count <= origin.least_count &&
            (family.empty() || origin.least_count <= data.total_weight()));
    require(form != Form::all_frequent || origin.least_count > 0);
    if (form != Form::ranked) return by_items(family, origin, form == Form::all_frequent);
    Batch listing = {sets(), numbers(data.total_weight())};
    require(listing.sets.size() == listing.size() &&
            family.size(budget_.limits()) == Natural(listing.size()));
    const SharedResult listed =
        ranked(std::move(listing), family.diagram()->order, origin, budget_);
    require(listed->paths == family && listed->origin.least_count >= origin.least_count);
    return listed;
  }

  std::vector<Count> numbers(std::uint64_t most) {
    std::vector<Count> values;
    const std::size_t size = length();
    reserve(values, size);
    while (values.size() < size) values.push_back(at_most(most));
    return values;
  }

  Contrasts contrasts() {
    const Patterns sets(result());
    const Dataset controls = dataset();
    const auto alternative = static_cast<Alternative>(at_most(1));
    if (!at_most(1)) return {sets, controls, alternative};
    return {sets, controls, alternative,
            Correction{std::bit_cast<double>(number()), number(), number()}};
  }

  Rules rules() {
    const Patterns members(result());
    require(members.result().origin.least_count > 0);
    RuleOptions options = {
        std::bit_cast<double>(number()), std::bit_cast<double>(number()), {}, {}, number()};
    for (auto* side : {&options.antecedent, &options.consequent}) {
      const bool is_given = at_most(1);
      const std::vector<Count> codes = numbers(n_codes_);
      if (is_given) side->emplace(codes.begin(), codes.end());
    }
    const std::uint64_t form = at_most(2);
    if (form == 0) return Rules(members, options);
    if (form == 2) return Rules(members, options).listed(rule_listing(members), budget_.limits());
    const Family only(diagram(false, 2 * n_codes_));
    require(std::ranges::equal(only.diagram()->order->from_root(),
                               rule_order(*members.result().item_order())->from_root()));
    return Rules(std::make_shared<const RuleSet>(members, options, only));
  }

  RuleBatch rule_listing(const Patterns& members) {
    const Count total = members.data().total_weight();
    RuleBatch all = {sets(), sets(), numbers(total), numbers(total), numbers(total)};
    for (const std::size_t size : {all.antecedents.size(), all.consequents.size(),
                                   all.antecedent_counts.size(), all.consequent_counts.size()})
      require(size == all.size());
    for (const SetList* side : {&all.antecedents, &all.consequents})
      for (const Item item : side->items)
        require(members.result().item_order()->level(item) > 0), ticker_.tick();
    for (std::size_t i = 0; i < all.size(); ++i, ticker_.tick(4)) {
      const Rule rule = all[i];
      const std::vector<Item> items = items_of(rule);
      require(std::ranges::adjacent_find(items) == items.end() && !rule.antecedent.empty() &&
              !rule.consequent.empty() &&
              rule.count <= std::min(rule.antecedent_count, rule.consequent_count) &&
              rule.consequent_count - rule.count <= total - rule.antecedent_count);
    }
    return all;
  }

  std::string_view rest_;
  const std::string& name_;
  Budget& budget_;
  Ticker ticker_;
  Charge charge_;  // for the file itself
  std::size_t n_codes_ = 0;
  std::string labels_, row_ids_, classes_, fitted_rows_;
};

/// What lies between the signature and the checksum, if both are right.
std::string_view checked_body(std::string_view bytes, const std::string& name, Budget& budget) {
  constexpr std::size_t kSumBytes = 4;
  if (!bytes.starts_with(kSavedSignature)) throw InputError(name + " is not a file that zdd saved");
  const std::string_view summed = bytes.substr(0, bytes.size() - kSumBytes);
  std::uint32_t stated = 0;
  for (std::size_t i = 0; i < kSumBytes; ++i)
    stated |= std::uint32_t{static_cast<unsigned char>(bytes[summed.size() + i])} << 8 * i;
  if (summed.size() < kSavedSignature.size() || checksum(summed, budget) != stated)
    throw InputError(name + " is cut off or altered: its checksum is wrong");
  return summed.substr(kSavedSignature.size());
}

}  // namespace

NodeId detail::read_family(Forest& forest, std::string_view bytes, const std::string& name) {
  return Reader(checked_body(bytes, name, forest.budget()), name, forest.budget())
      .read_family(forest);
}

Saved from_bytes(std::string_view bytes, const std::string& name, const Limits& limits) {
  Budget budget(limits);
  try {
    return Reader(checked_body(bytes, name, budget), name, budget).read();
  } catch (const std::invalid_argument& error) {
    throw InputError(name + " is damaged: " + error.what());
  }
}

Saved load(const std::filesystem::path& path, const Limits& limits) {
  constexpr std::size_t kPiece = 1 << 16;
  Budget budget(limits);
  Charge charge(budget);
  std::ifstream file(path, std::ios::binary);
  std::string bytes;
  // Another kind of file is refused after its first piece, however long it is.
  while (file && (bytes.empty() || bytes.starts_with(kSavedSignature))) {
    budget.check();
    const std::size_t size = bytes.size();
    charge.set(size + kPiece);
    bytes.resize(size + kPiece);
    file.read(bytes.data() + size, kPiece);
    bytes.resize(size + file.gcount());
  }
  if (!file && !file.eof())
    throw InputError("cannot read " + path.string() + ": " +
                     std::generic_category().message(errno));
  charge.set(0);
  return from_bytes(bytes, path.string(), budget.limits());
}

}  // namespace zdd
