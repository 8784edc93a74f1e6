#include "zdd/text.hpp"

#include <charconv>
#include <cstring>

#include "query/parallel_listing.hpp"

namespace zdd {
namespace {

using namespace detail;

/// Short strings that are copied a fixed 16 bytes at a time, with no call and rarely a loop.
class Snippets {
 public:
  static constexpr std::size_t kChunk = 16;

  std::size_t add(std::string_view text) {
    pool_.insert(starts_.back(), text);
    starts_.push_back(starts_.back() + text.size());
    longest_ = std::max(longest_, text.size());
    return starts_.size() - 2;
  }

  char* copy(std::size_t index, char* out) const {
    const char* const from = pool_.data() + starts_[index];
    const std::size_t length = starts_[index + 1] - starts_[index];
    std::memcpy(out, from, kChunk);
    for (std::size_t at = kChunk; at < length; at += kChunk)
      std::memcpy(out + at, from + at, kChunk);
    return out + length;
  }

  std::size_t longest() const { return longest_; }

 private:
  std::string pool_ = std::string(kChunk, ' ');
  std::vector<std::size_t> starts_ = {0};
  std::size_t longest_ = 0;
};

}  // namespace

void write_lines(const Patterns& patterns, const std::function<void(std::string_view)>& sink,
                 const LineFormat& format, const Limits& limits) {
  constexpr std::size_t kDigits = 32;
  const Dataset& data = patterns.data();
  if (!format.names.empty() && format.names.size() < data.n_items())
    throw std::invalid_argument("names must cover every item");
  Snippets snippets;
  for (Item item = 0; item < data.n_items(); ++item)
    snippets.add((format.names.empty() ? std::to_string(data.label(item)) : format.names[item]) +
                 format.between_items);
  const std::size_t before = snippets.add(format.before_count);
  const std::size_t before_alone =
      snippets.add(format.before_count.substr(format.before_count.starts_with(' ')));
  const std::size_t start = snippets.add(format.before_items), end = snippets.add(format.line_end);
  const std::size_t before_support = snippets.add(format.before_support.value_or(""));

  struct Block {
    std::vector<char> text;
    std::size_t used = 0;
  };
  const auto add = [&](Block& block, Pattern pattern) {
    const std::size_t length = pattern.items.size();
    const std::size_t most =
        block.used + (length + 4) * snippets.longest() + 2 * kDigits + Snippets::kChunk;
    if (most > block.text.size()) block.text.resize(2 * most);
    char* out = snippets.copy(start, block.text.data() + block.used);
    for (const Item item : pattern.items) out = snippets.copy(item, out);
    out = length ? snippets.copy(before, out - format.between_items.size())
                 : snippets.copy(before_alone, out);
    out = std::to_chars(out, out + kDigits, pattern.count).ptr;
    if (format.before_support) {
      out = snippets.copy(before_support, out);
      out = std::to_chars(out, out + kDigits, quotient(pattern.count, data.total_weight())).ptr;
    }
    block.used = static_cast<std::size_t>(snippets.copy(end, out) - block.text.data());
  };
  Budget budget(limits);
  list_in_parts<Block>(patterns, budget, add, [&](Block& block) {
    if (block.used > 0) sink({block.text.data(), std::exchange(block.used, 0)});
  });
}

}  // namespace zdd
