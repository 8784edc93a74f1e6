// Compiled for each instruction set.
#include "zdd/cells.hpp"

#include <algorithm>
#include <stdexcept>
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
  if (2 * size() > slots_.size()) {
    const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(2 * slots_.size()));
    --shift_;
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
    // The last column, and those of a list, are always looked at.
    unused_.resize(options.columns.size() + 1);
    const bool can_skip = options.separator.size() == 1 && separator_ != ' ';
    for (size_t at = options.columns.size(); can_skip && at-- > 1;)
      unused_[at - 1] = options.columns[at - 1] < 0 ? unused_[at] + 1 : 0;
    marks_ = marks_in_block();
  }

  Cells run() {
    while (out_.n_bytes < text_.size() && out_.lines.size() < options_.max_rows && read_row()) {
    }
    for (size_t column = options_.has_list; column < out_.codes.size(); ++column)
      out_.codes[column].resize(out_.lines.size());
    if (options_.has_list) out_.codes[0].resize(listed_);
    return std::move(out_);
  }

 private:
  /// A bit for each separator, quote and line end among 64 bytes.
  u64 marks_in_block() {
    u8 last[64];
    const u8* bytes = reinterpret_cast<const u8*>(text_.data()) + block_;
    const size_t left = text_.size() - block_;
    if (left < 64) bytes = (std::fill(std::copy_n(bytes, left, last), last + 64, 0), last);
    u64 marks = separators_ = 0;
    for (u32 at = 0; at < 64; at += kVectorBytes) {
      const auto part = load(bytes + at);
      separators_ |= equal<u8>(part, splat(static_cast<u8>(separator_))) << at;
      for (const char mark : {quote_, '\n', '\r'})
        marks |= equal<u8>(part, splat(static_cast<u8>(mark))) << at;
    }
    separators_ &= ~marks;
    marks |= separators_;
    return marks & low_bits(left);
  }

  /// The position of the next one, or the text's size.
  [[gnu::always_inline]] size_t next_mark() {
    for (; marks_ == 0; marks_ = marks_in_block()) {
      if (block_ + 64 >= text_.size()) return text_.size();
      block_ += 64;
    }
    return block_ + lowest_bit(std::exchange(marks_, marks_ & (marks_ - 1)));
  }

  /// Passes over up to `cells` cells from `start` that end at a separator. Returns how many.
  [[gnu::always_inline]] size_t skip_plain_cells(size_t cells, size_t& start) {
    size_t skipped = 0;
    for (;; block_ += 64, marks_ = marks_in_block()) {
      const u64 others = marks_ & ~separators_, plain = marks_ & (others - 1) & ~others;
      const auto n_plain = static_cast<size_t>(__builtin_popcountll(plain));
      if (skipped + n_plain > cells) break;
      if (plain) start = block_ + 64 - __builtin_clzll(plain);
      marks_ ^= plain, skipped += n_plain;
      if (others || skipped == cells || block_ + 64 >= text_.size()) return skipped;
    }
    for (; skipped < cells; ++skipped) start = next_mark() + 1;
    return skipped;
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

  bool read_row() {
    const size_t row = out_.lines.size(), width = options_.columns.size();
    const size_t step = options_.separator.size();
    const bool is_sample = options_.max_rows != SIZE_MAX;
    size_t start = out_.n_bytes, mark = start, position = 0, filled = 0;
    for (bool is_last = false; !is_last; start = mark + step) {
      if (filled && position < width && unused_[position])
        position += skip_plain_cells(unused_[position], start);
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
  u64 marks_;  // of the block, that are still to come
  u64 separators_;
  std::vector<size_t> unused_;  // by position, how many cells from there on go to no column
  std::string unquoted_;
  Cells out_;
};

}  // namespace

Cells split(std::string_view text, const CellOptions& options) {
  return Splitter(text, options).run();
}

}  // namespace ZDD_SIMD_NAMESPACE

#include "runtime/simd_end.hpp"
