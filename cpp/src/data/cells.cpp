// Compiled for each instruction set.
#include "zdd/cells.hpp"

#include <algorithm>
#include <stdexcept>
#include <tuple>
#include <utility>

#include "runtime/dispatch.hpp"
#include "zdd/errors.hpp"

namespace zdd::detail {
ZDD_DECLARE_PER_LEVEL(Cells split(std::string_view text, const CellOptions& options))
}

#if ZDD_SIMD_LEVEL == 0
zdd::Cells zdd::split_cells(std::string_view text, const CellOptions& options) {
  if (options.separator.empty()) throw std::invalid_argument("there must be a separator");
  return ZDD_DISPATCH(split)(text, options);
}

std::uint32_t zdd::Dictionary::add(std::string_view key, std::uint64_t word, std::size_t at) {
  if (size() >= INT32_MAX || key.size() > UINT32_MAX)
    throw InputError("a column cannot have more than 2^31 different values");
  ends.push_back(std::ssize(bytes.append(key)));
  slots_[at] = {word, static_cast<std::uint32_t>(key.size()), static_cast<std::uint32_t>(size())};
  // A collision is a mispredicted branch, so a table is kept sparse while it fits the cache.
  const unsigned doublings = slots_.size() < 1 << 14 ? 2 : 1;
  if (size() << doublings > slots_.size()) {
    const std::vector<Slot> old =
        std::exchange(slots_, std::vector<Slot>(slots_.size() << doublings));
    shift_ -= doublings;
    for (const Slot& slot : old) {
      if (slot.code == 0) continue;
      for (at = spread(slot.word) >> shift_; slots_[at].code;) at = (at + 1) & (slots_.size() - 1);
      slots_[at] = slot;
    }
  }
  return static_cast<std::uint32_t>(size());
}
#endif

#include "runtime/simd_begin.hpp"

namespace ZDD_SIMD_NAMESPACE {
namespace {

class Splitter {
 public:
  Splitter(std::string_view text, const CellOptions& options)
      : text_(text),
        options_(options),
        separator_(options.separator[0]),
        quote_(options.quote.empty() ? '\n' : options.quote[0]) {
    const auto highest = std::ranges::max_element(options.columns);
    const int columns =
        std::max<int>(options.has_list, highest == options.columns.end() ? 0 : *highest + 1);
    out_.texts.resize(columns);
    out_.codes.resize(columns);
    for (u32 at = 0; at < options.columns.size(); ++at)
      if (options.columns[at] >= 0) used_.push_back(at);
    may_be_plain_ =
        !options.has_list && !used_.empty() && options.separator.size() == 1 && separator_ != ' ';
    starts_.resize(options.columns.size() + 1);
  }

  Cells run() {
    while (out_.n_bytes < text_.size() && out_.lines.size() < options_.max_rows &&
           ((may_be_plain_ && read_plain_row()) || read_row())) {
    }
    for (size_t column = options_.has_list; column < out_.codes.size(); ++column)
      out_.codes[column].resize(out_.lines.size());
    if (options_.has_list) out_.codes[0].resize(listed_);
    return std::move(out_);
  }

 private:
  /// A bit for each separator among 64 bytes, and one for each quote and line end.
  [[gnu::always_inline]] std::pair<u64, u64> marks_in(const char* bytes) const {
    u64 separators = 0, others = 0;
    for (u32 at = 0; at < 64; at += kVectorBytes) {
      const auto part = load(reinterpret_cast<const u8*>(bytes) + at);
      separators |= equal<u8>(part, splat(static_cast<u8>(separator_))) << at;
      for (const char mark : {quote_, '\n', '\r'})
        others |= equal<u8>(part, splat(static_cast<u8>(mark))) << at;
    }
    return {separators & ~others, others};
  }

  u64 marks_in_block() const {
    char last[64];
    const char* bytes = text_.data() + block_;
    const size_t left = text_.size() - block_;
    if (left < 64) bytes = (std::fill(std::copy_n(bytes, left, last), last + 64, 0), last);
    const auto [separators, others] = marks_in(bytes);
    return (separators | others) & low_bits(left);
  }

  /// The position of the next one, or the text's size.
  [[gnu::always_inline]] size_t next_mark() {
    for (; marks_ == 0; marks_ = marks_in_block()) {
      if (block_ + 64 >= text_.size()) return text_.size();
      block_ += 64;
    }
    return block_ + lowest_bit(std::exchange(marks_, marks_ & (marks_ - 1)));
  }

  char at(size_t position) const { return position < text_.size() ? text_[position] : '\n'; }
  static bool ends_line(char mark) { return mark == '\n' || mark == '\r'; }

  std::string_view trimmed(size_t first, size_t last) const {
    const auto is_blank = [](char c) { return c == ' ' || c == '\t'; };
    while (first < last && is_blank(text_[first])) ++first;
    while (first < last && is_blank(text_[last - 1])) --last;
    return {text_.data() + first, last - first};
  }

  /// For a cell whose first mark may not be its end: moves `mark` there, and gives the cell's text.
  /// Returns false if a quote is left open.
  [[gnu::noinline]] bool read_odd_cell(size_t start, size_t& mark, std::string_view& cell) {
    const bool is_quoted = at(mark) == quote_ && trimmed(start, mark).empty();
    const size_t open = mark + 1, line = line_;
    bool has_pairs = false;
    for (bool is_open = is_quoted; is_open;) {
      if ((mark = next_mark()) == text_.size()) return false;
      line_ += at(mark) == '\n' || (at(mark) == '\r' && at(mark + 1) != '\n');
      if (at(mark) != quote_) continue;
      if ((is_open = at(mark + 1) == quote_)) has_pairs = true, next_mark();
    }
    const size_t close = mark;
    while (!ends_line(at(mark)) && !text_.substr(mark).starts_with(options_.separator))
      mark = next_mark();
    cell = is_quoted ? trimmed(open, close) : trimmed(start, mark);
    const bool has_tail = is_quoted && !trimmed(close + 1, mark).empty();
    if (has_tail && line_ > line) return !(out_.has_stray_quote = true);
    if (!has_tail && !has_pairs) return true;
    unquoted_.clear();
    for (size_t i = open; i < close; i += 1 + (text_[i] == quote_)) unquoted_ += text_[i];
    cell = unquoted_.append(text_.substr(close + 1, has_tail ? mark - close - 1 : 0));
    return true;
  }

  /// The common row of a table, with no look at the cells that are not used: it has no quote, the
  /// header's width, and a first used cell that is not empty. Returns false for any other.
  [[gnu::always_inline]] bool read_plain_row() {
    const size_t width = options_.columns.size(), needed = used_.back() + 1;
    size_t* const starts = starts_.data();
    size_t block = starts[0] = out_.n_bytes, cells = 1, known = 1;
    u64 others = 0;
    __builtin_prefetch(text_.data() + block + 1024);
    for (; !others; block += 64) {
      if (block + 72 > text_.size()) return false;
      u64 separators;
      std::tie(separators, others) = marks_in(text_.data() + block);
      separators &= (others - 1) & ~others;
      cells += popcount(separators);
      for (; known <= needed && separators; separators &= separators - 1)
        starts[known++] = block + lowest_bit(separators) + 1;
    }
    const size_t end = block - 64 + lowest_bit(others);
    starts[width] = end + 1;
    if (cells != width || !ends_line(text_[end])) return false;
    for (const u32& position : used_) {
      const std::string_view cell = trimmed(starts[position], starts[position + 1] - 1);
      if (cell.empty() && &position == used_.data()) return false;
      const int column = options_.columns[position];
      if (out_.codes[column].size() != out_.lines.size())
        out_.codes[column].resize(out_.lines.size());
      out_.codes[column].push_back(out_.texts[column].code(cell, 8));
    }
    out_.lines.push_back(static_cast<u32>(out_.n_lines));
    out_.sizes.push_back(static_cast<u32>(width));
    out_.n_bytes = end + 1 + (text_[end] == '\r' && text_[end + 1] == '\n');
    out_.n_lines = ++line_;
    return true;
  }

  [[gnu::noinline]] bool read_row() {
    const size_t row = out_.lines.size(), width = options_.columns.size();
    const size_t step = options_.separator.size();
    const bool is_sample = options_.max_rows != SIZE_MAX;
    size_t start = out_.n_bytes, mark = start, position = 0, filled = 0;
    block_ = start;
    marks_ = marks_in_block();
    for (bool is_last = false; !is_last; start = mark + step) {
      mark = next_mark();
      const int column = position < width ? options_.columns[position] : options_.has_list - 1;
      std::string_view cell;
      is_last = at(mark) != separator_;
      size_t readable = 0;
      if ((is_last || step > 1) && !ends_line(at(mark))) [[unlikely]] {
        if (!read_odd_cell(start, mark, cell)) return false;
        is_last = ends_line(at(mark));
      } else if (separator_ == ' ' && mark == start) {  // spaces in a row are one separator
        continue;
      } else if (column >= 0 || !filled || position >= width) {
        cell = trimmed(start, mark);
        readable = static_cast<size_t>(text_.data() + text_.size() - cell.data());
      }
      ++position;
      if (!cell.empty()) filled = position;
      if (column < 0) continue;
      std::vector<u32>& codes = out_.codes[column];
      const bool is_listed = column == 0 && options_.has_list;
      if (!is_listed && codes.size() != row) codes.resize(row);
      if (!is_listed || !cell.empty() || is_sample)
        codes.push_back(out_.texts[column].code(cell, readable));
    }
    if (filled > 0 || (position > 1 && !options_.has_list)) {
      out_.lines.push_back(static_cast<u32>(out_.n_lines));
      out_.sizes.push_back(static_cast<u32>(options_.has_list ? out_.codes[0].size() - listed_
                                            : filled > 0
                                                ? std::max(filled, std::min(position, width))
                                                : 0));
      if (options_.has_list) listed_ = out_.codes[0].size();
    }
    if (options_.has_list) out_.codes[0].resize(listed_);
    if (at(mark) == '\r' && at(mark + 1) == '\n') mark = next_mark();
    out_.n_bytes = std::min(mark + 1, text_.size());
    out_.n_lines = ++line_;
    return true;
  }

  std::string_view text_;
  const CellOptions& options_;
  const char separator_, quote_;
  size_t block_ = 0, line_ = 0, listed_ = 0;
  u64 marks_ = 0;  // of the block, that are still to come
  bool may_be_plain_;
  std::vector<u32> used_;       // the positions that go to a column
  std::vector<size_t> starts_;  // of a plain row's cells
  std::string unquoted_;
  Cells out_;
};

}  // namespace

Cells split(std::string_view text, const CellOptions& options) {
  return Splitter(text, options).run();
}

}  // namespace ZDD_SIMD_NAMESPACE

#include "runtime/simd_end.hpp"
