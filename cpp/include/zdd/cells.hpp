// From the text of a table to codes: the loops behind Python's readers.
#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

namespace zdd {

/// Numbers byte strings in order of first sight, from 1. The empty one is 0.
class Dictionary {
 public:
  /// `readable` is how many bytes from the key's start may be read.
  std::uint32_t code(std::string_view key, std::size_t readable) {
    if (key.empty()) return 0;
    std::uint64_t word = 0;  // a short key itself, or the hash of a longer one
    if (key.size() > 8) {
      for (std::size_t at = 0; at < key.size(); at += 8)
        word = spread(word ^ word_at(key.data() + std::min(at, key.size() - 8)));
    } else if (readable >= 8) {
      word = word_at(key.data()) & ~std::uint64_t{0} >> (64 - 8 * key.size());
    } else {
      std::memcpy(&word, key.data(), key.size());
    }
    for (std::size_t at = spread(word) >> shift_;; at = (at + 1) & (slots_.size() - 1)) {
      const Slot& slot = slots_[at];
      if (slot.code == 0) return add(key, word, at);
      if (slot.word == word && slot.size == key.size() &&
          (key.size() <= 8 || (*this)[slot.code] == key))
        return slot.code;
    }
  }

  std::size_t size() const { return ends.size() - 1; }
  std::string_view operator[](std::size_t code) const {
    return {bytes.data() + ends[code - 1], bytes.data() + ends[code]};
  }
  std::size_t capacity_bytes() const {
    return bytes.capacity() + 8 * ends.capacity() + sizeof(Slot) * slots_.size();
  }

  /// The keys end to end, and where each code's ends.
  std::string bytes;
  std::vector<std::int64_t> ends = {0};

 private:
  struct Slot {
    std::uint64_t word;
    std::uint32_t size, code;
  };

  static std::uint64_t word_at(const char* bytes) {
    std::uint64_t word;
    return std::memcpy(&word, bytes, 8), word;
  }
  static std::uint64_t spread(std::uint64_t word) {
    return (word ^ word >> 29) * 0x9e3779b97f4a7c15u;
  }
  std::uint32_t add(std::string_view key, std::uint64_t word, std::size_t at);

  std::vector<Slot> slots_ = std::vector<Slot>(16);
  unsigned shift_ = 60;
};

struct CellOptions {
  std::string separator, quote;  ///< one character each, in UTF-8; the quote is ASCII, or none
  /// By position, the column that a cell goes to, or -1.
  std::vector<int> columns;
  /// Whether column 0 is a list: it takes any number of a row's cells, and those past `columns`.
  bool has_list = false;
  /// Set for a sample: it stops after so many rows, and its list keeps empty cells.
  std::size_t max_rows = SIZE_MAX;
};

/// Cells are trimmed. Blank lines are no rows, nor with a list are rows of empty cells.
struct Cells {
  std::vector<Dictionary> texts = {};                  ///< by column
  std::vector<std::vector<std::uint32_t>> codes = {};  ///< by column
  std::vector<std::uint32_t> lines = {};               ///< where each row starts, from 0
  /// Of each row's list. Or else the row's width: 0 if all its cells are empty, and without the
  /// empty ones past `columns`.
  std::vector<std::uint32_t> sizes = {};
  /// What has been read. It stops before a row with a quote that is left open, or that is closed on
  /// a later line in the middle of a cell: a stray one.
  std::size_t n_bytes = 0, n_lines = 0;
  bool has_stray_quote = false;
};

/// Splits whole lines of delimited text.
Cells split_cells(std::string_view text, const CellOptions& options);

}  // namespace zdd
