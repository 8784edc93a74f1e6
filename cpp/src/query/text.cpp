#include "zdd/text.hpp"

#include <charconv>
#include <cmath>
#include <cstring>

#include "query/parallel_listing.hpp"

namespace zdd {

/// Puts together lines from short strings, which are copied a fixed 16 bytes at a time, with no
/// call and rarely a loop.
class detail::Typesetter {
 public:
  struct Block {
    std::string text;
    std::size_t used = 0;
  };

  Typesetter(const std::vector<std::string>& joints, const std::vector<std::string>& names,
             const std::string& between_items, std::string not_finite)
      : n_names(names.size()),
        n_joints(joints.size()),
        between_(between_items.size()),
        not_finite_(std::move(not_finite)) {
    for (const std::string& name : names) add(name + between_items);
    for (const std::string& joint : joints) add(joint);
  }

  /// Where the next line goes. It may have this many items and numbers, and every joint.
  char* start(Block& block, std::size_t parts) const {
    const std::size_t most = block.used + (parts + n_joints) * longest_ + kChunk;
    if (most > block.text.size()) block.text.resize(2 * most);
    return block.text.data() + block.used;
  }
  static void end(Block& block, const char* out) {
    block.used = static_cast<std::size_t>(out - block.text.data());
  }

  char* joint(std::size_t index, char* out) const { return copy(n_names + index, out); }
  char* put(std::span<const Item> set, char* out) const {
    for (const Item item : set) out = copy(item, out);
    return set.empty() ? out : out - between_;
  }
  char* put(Count count, char* out) const { return std::to_chars(out, out + kDigits, count).ptr; }
  /// With a point or an exponent, so that a reader takes it for no whole number.
  char* put(double value, char* out) const {
    if (!std::isfinite(value) && !not_finite_.empty())
      return std::ranges::copy(not_finite_, out).out;
    char* const last = std::to_chars(out, out + kDigits, value).ptr;
    const bool looks_whole =
        value == std::trunc(value) && std::isfinite(value) && std::find(out, last, 'e') == last;
    return looks_whole ? std::copy_n(".0", 2, last) : last;
  }

  const std::size_t n_names, n_joints;

 private:
  static constexpr std::size_t kChunk = 16, kDigits = 32;

  void add(std::string_view text) {
    pool_.insert(starts_.back(), text);
    starts_.push_back(starts_.back() + text.size());
    longest_ = std::max(longest_, text.size());
  }

  char* copy(std::size_t index, char* out) const {
    const char* const from = pool_.data() + starts_[index];
    const std::size_t length = starts_[index + 1] - starts_[index];
    std::memcpy(out, from, kChunk);
    for (std::size_t at = kChunk; at < length; at += kChunk)
      std::memcpy(out + at, from + at, kChunk);
    return out + length;
  }

  std::size_t between_;
  std::string not_finite_, pool_ = std::string(kChunk, ' ');
  std::vector<std::size_t> starts_ = {0};
  std::size_t longest_ = kDigits + not_finite_.size();
};

using namespace detail;

void write_lines(const Patterns& patterns, const std::function<void(std::string_view)>& sink,
                 const LineFormat& format, const Limits& limits) {
  enum Joint { kStart, kBeforeCount, kBeforeCountAlone, kBeforeSupport, kEnd };
  const Dataset& data = patterns.data();
  std::vector<std::string> names = format.names;
  for (Item item = 0; format.names.empty() && item < data.n_items(); ++item)
    names.push_back(std::to_string(data.label(item)));
  if (names.size() < data.n_items()) throw std::invalid_argument("names must cover every item");
  const std::string& before = format.before_count;
  const Typesetter type({format.before_items, before, before.substr(before.starts_with(' ')),
                         format.before_support.value_or(""), format.line_end},
                        names, format.between_items, "");
  const auto add = [&](Typesetter::Block& block, Pattern pattern) {
    char* out =
        type.put(pattern.items, type.joint(kStart, type.start(block, pattern.items.size() + 2)));
    out = type.put(pattern.count,
                   type.joint(pattern.items.empty() ? kBeforeCountAlone : kBeforeCount, out));
    if (format.before_support)
      out = type.put(quotient(pattern.count, data.total_weight()), type.joint(kBeforeSupport, out));
    type.end(block, type.joint(kEnd, out));
  };
  Budget budget(limits);
  list_in_parts<Typesetter::Block>(patterns.result(), budget, add, [&](Typesetter::Block& block) {
    if (block.used > 0) sink({block.text.data(), std::exchange(block.used, 0)});
  });
}

TableWriter::TableWriter(const std::vector<std::string>& joints,
                         const std::vector<std::string>& names, const std::string& between_items,
                         const std::string& not_finite)
    : typesetter_(new Typesetter(joints, names, between_items, not_finite)) {}

TableWriter::~TableWriter() = default;

std::string TableWriter::lines(const std::vector<TextColumn>& columns, const Limits& limits) const {
  const Typesetter& type = *typesetter_;
  if (columns.empty() || columns.size() + 1 != type.n_joints)
    throw std::invalid_argument("there must be a joint before each column, and one after the last");
  const auto with_cells = [](const TextColumn& column, auto use) {
    const auto sets = std::get_if<0>(&column);
    return sets                  ? use(**sets)
           : column.index() == 1 ? use(std::get<1>(column))
                                 : use(std::get<2>(column));
  };
  const auto size_of = [](const auto& cells) { return cells.size(); };
  const std::size_t rows = with_cells(columns[0], size_of);
  std::vector<const SetList*> lists;
  for (const TextColumn& column : columns) {
    if (with_cells(column, size_of) != rows)
      throw std::invalid_argument("the columns differ in length");
    if (const auto sets = std::get_if<0>(&column)) lists.push_back(*sets);
  }
  for (const SetList* sets : lists)
    if (!sets->items.empty() && std::ranges::max(sets->items) >= type.n_names)
      throw std::invalid_argument("names must cover every item");
  Budget budget(limits);
  Ticker ticker(budget);
  Typesetter::Block block;
  for (std::size_t row = 0; row < rows; ++row) {
    std::size_t parts = columns.size();
    for (const SetList* sets : lists) parts += (*sets)[row].size();
    if (ticker.tick(16 * parts)) budget.require_room(block.text.size());
    char* out = type.start(block, parts);
    for (std::size_t i = 0; i < columns.size(); ++i)
      out = with_cells(columns[i],
                       [&](const auto& cells) { return type.put(cells[row], type.joint(i, out)); });
    type.end(block, type.joint(columns.size(), out));
  }
  block.text.resize(block.used);
  return std::move(block.text);
}

}  // namespace zdd
