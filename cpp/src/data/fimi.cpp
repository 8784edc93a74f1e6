// FIMI text to a Dataset. Text is taken in pieces of whole lines. A piece goes through the vector
// scan, and through the exact scalar parser only if it has a long number or a fault.
// Each thread parses a run of lines, and the first takes over the rows of the others.
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <charconv>
#include <cstdio>
#include <cstring>
#include <functional>
#include <list>
#include <system_error>
#include <unordered_map>

#include "data/fimi_scan.hpp"
#include "runtime/buffer.hpp"
#include "runtime/team.hpp"
#include "zdd/dataset.hpp"

namespace zdd {
namespace {

using namespace detail;

static_assert(std::endian::native == std::endian::little, "the scan reads digits as words");

constexpr std::size_t kPiece = 64 << 10;
constexpr std::string_view kSeparators = " \t\r\n";
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

/// Fills a buffer with up to `size` bytes, and returns how many; 0 at the end.
using Source = std::function<std::size_t(char* buffer, std::size_t size)>;

std::string printable(std::string_view token) {
  constexpr std::size_t kShown = 30;
  std::string text;
  for (const char c : token.substr(0, kShown)) {
    char escape[5];
    std::snprintf(escape, sizeof escape, "\\x%02x", static_cast<unsigned char>(c));
    text += c >= ' ' && c <= '~' ? std::string(1, c) : escape;
  }
  return token.size() > kShown ? text + "..." : text;
}

/// A token that is no item. Its line is counted from the start of a run.
struct Fault {
  std::size_t line;
  std::string cause;
};

class alignas(128) Parser {
 public:
  Parser(const std::string& name, std::size_t expected_bytes, Budget& budget)
      : name_(name),
        expected_bytes_(expected_bytes),
        budget_(budget),
        charge_(budget_),
        numbers_(budget_),
        line_ends_(budget_) {}

  std::optional<Fault> fault;
  std::size_t lines() const { return lines_; }

  void parse(const Source& source, bool is_at_start) try {
    constexpr std::size_t kLead = 8;
    Buffer<char> buffer(budget_, kLead, ' ');
    std::string unfinished;  // the token that the last piece cut
    for (bool at_end = false; !at_end; budget_.check()) {
      const std::size_t wanted = std::min(kPiece, expected_bytes_ ? expected_bytes_ + 3 : kPiece);
      buffer.ensure(kLead + unfinished.size() + wanted + 2 * kScanBlock);
      char* const text = buffer.data() + kLead;
      const std::size_t added = source(std::ranges::copy(unfinished, text).out, wanted);
      std::string_view piece(text, unfinished.size() + added);
      if (is_at_start && bytes_read_ == 0 && piece.starts_with(kByteOrderMark))
        std::memset(text, ' ', 3);
      bytes_read_ += added;
      at_end = added == 0;
      if (!at_end) {
        // A CR waits for the next piece, where its LF may be.
        const std::size_t end = piece.size() - piece.ends_with('\r');
        const std::size_t whole = piece.substr(0, end).find_last_of(kSeparators) + 1;
        if (piece.size() - whole > kPiece) parse_exactly(piece);
        unfinished = piece.substr(whole);
        piece = piece.substr(0, whole);
      }
      std::memset(text + piece.size(), ' ', kScanBlock);
      take(piece);
    }
    end_row(rows_.items.size());
  } catch (const Fault& found) {
    fault = found;
  }

  /// Appends the rows of the next run of lines.
  void take_over(Parser& next) {
    if (!next.large_numbers_.empty()) {
      std::vector<Item> own_form(next.large_numbers_.size());
      for (const auto& [number, position] : next.large_numbers_)
        own_form[position] = stored_form(number);
      next.recode([&](Item stored) {
        return stored < kFirstLarge ? stored : own_form[stored - kFirstLarge];
      });
    }
    is_seen_.resize(std::max(is_seen_.size(), next.is_seen_.size()));
    std::ranges::transform(next.is_seen_, is_seen_, is_seen_.begin(), std::bit_or());
    const std::size_t before = rows_.items.size();
    bytes_read_ += next.bytes_read_;
    make_room_for_items(next.rows_.items.size());
    make_room(rows_.offsets, next.rows_.size(), budget_);
    Ticker ticker(budget_);
    ticker.in_parts(next.rows_.items.size(), [&](std::size_t first, std::size_t last) {
      rows_.items.insert(rows_.items.end(), &next.rows_.items[first],
                         next.rows_.items.data() + last);
    });
    for (const std::uint64_t end : std::span(next.rows_.offsets).subspan(1))
      rows_.offsets.push_back(before + end), ticker.tick();
  }

  Dataset finish() {
    std::vector<std::uint64_t> labels = assign_codes();
    charge_.set(0);  // the dataset holds it
    return Dataset(std::move(rows_), {}, std::move(labels), budget_.limits());
  }

 private:
  // Numbers from here up are stored as this plus their position in large_numbers_.
  static constexpr Item kFirstLarge = 10'000'000;

  ScanOutput scan_buffers(std::string_view piece) {
    numbers_.ensure(piece.size() / 2 + 2 * kScanBlock);
    line_ends_.ensure(piece.size() + kScanBlock);
    return {numbers_.data(), 0, line_ends_.data(), 0};
  }

  /// Marks them as seen, while they are in the cache.
  void note_numbers(std::span<const Item> numbers) {
    char* seen = is_seen_.data();
#pragma GCC unroll 4
    for (std::size_t known = is_seen_.size(); const Item stored : numbers) {
      if (stored >= known) [[unlikely]] {
        if (stored >= kFirstLarge) continue;
        is_seen_.resize(known = stored + std::size_t{1});
        seen = is_seen_.data();
      }
      seen[stored] = true;
    }
  }

  void append(const ScanOutput& found) {
    const std::size_t before = rows_.items.size();
    make_room_for_items(found.n_numbers);
    make_room(rows_.offsets, found.n_line_ends, budget_);
    note_numbers({found.numbers, found.n_numbers});
    rows_.items.insert(rows_.items.end(), found.numbers, found.numbers + found.n_numbers);
    for (std::size_t i = 0; i < found.n_line_ends; ++i) end_row(before + found.line_ends[i]);
  }

  void take(std::string_view piece) {
    ScanOutput found = scan_buffers(piece);
    if (!ZDD_DISPATCH(scan_fimi)(piece.data(), piece.size() / kScanBlock + 1, found))
      return parse_exactly(piece);
    append(found);
    lines_ += found.n_line_ends;
    for (std::size_t at = 0; (at = piece.find('\r', at)) != piece.npos;)
      lines_ -= piece.substr(++at).starts_with('\n');
  }

  void parse_exactly(std::string_view piece) {
    ScanOutput found = scan_buffers(piece);
    for (std::size_t at = 0; at < piece.size();) {
      if (kSeparators.find(piece[at]) == kSeparators.npos) {
        const std::string_view token = piece.substr(at, piece.find_first_of(kSeparators, at) - at);
        found.numbers[found.n_numbers++] = stored_form(token);
        at += token.size();
        continue;
      }
      if (piece[at] == '\n' || piece[at] == '\r') {
        found.line_ends[found.n_line_ends++] = found.n_numbers;
        lines_ += !piece.substr(at).starts_with("\r\n");
      }
      ++at;
    }
    append(found);
  }

  Item stored_form(std::string_view token) {
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(token.data(), token.data() + token.size(), number);
    if (token == "-1" || token == "-2")
      throw Fault{lines_, std::string(token) +
                              " marks a sequence file, in which order matters; zdd mines sets"};
    if (end != token.data() + token.size() || error != std::errc{} || token.size() > kPiece)
      throw Fault{lines_,
                  "'" + printable(token) +
                      "' is not an item: FIMI items are whole numbers from 0 to 2^64 - 1, " +
                      "with spaces between them"};
    return stored_form(number);
  }

  Item stored_form(std::uint64_t number) {
    if (number < kFirstLarge) return static_cast<Item>(number);
    return kFirstLarge +
           large_numbers_.try_emplace(number, static_cast<Item>(large_numbers_.size()))
               .first->second;
  }

  /// A line with no items is not a row.
  void end_row(std::size_t offset) {
    if (offset > rows_.offsets.back()) rows_.offsets.push_back(offset);
  }

  void make_room_for_items(std::size_t more) {
    const std::size_t needed = rows_.items.size() + more;
    if (needed + rows_.size() > Dataset::kMaxEntries)
      throw InputError(name_ + " has more than 4,000,000,000 rows and entries together");
    std::size_t capacity = rows_.items.capacity();
    if (needed > capacity) {
      // Expect the rest of the text to be like what has been read.
      const double growth =
          static_cast<double>(expected_bytes_) / static_cast<double>(bytes_read_ + 1);
      capacity =
          static_cast<std::size_t>(static_cast<double>(needed) * std::max(2.0, 1.1 * growth));
    }
    charge_.set(capacity * sizeof(Item) + rows_.offsets.capacity() * 8 +
                large_numbers_.size() * 64 + is_seen_.capacity());
    make_room(rows_.items, capacity - rows_.items.size(), budget_);
  }

  template <class Replace>
  void recode(Replace replace) {
    Item* const items = rows_.items.data();
    const std::size_t size = rows_.items.size();
    in_parallel(size, {size / 4}, budget_, [&](std::size_t start, std::size_t end) {
      Ticker(budget_).in_parts(end - start,
                               [&, own = items + start](std::size_t first, std::size_t last) {
                                 std::transform(own + first, own + last, own + first, replace);
                               });
    });
  }

  /// Replaces stored numbers by codes in ascending order of number, and returns the numbers.
  std::vector<std::uint64_t> assign_codes() {
    const auto small_end = static_cast<Item>(is_seen_.size());
    if (!large_numbers_.empty())  // close the gap, to keep the table small
      recode([&](Item stored) {
        return stored - (stored < kFirstLarge ? 0 : kFirstLarge - small_end);
      });
    Buffer<Item> code_of(budget_, small_end + large_numbers_.size());
    std::vector<std::uint64_t> labels;
    const auto assign = [&](Item stored, std::uint64_t number) {
      code_of[stored] = static_cast<Item>(labels.size());
      labels.push_back(number);
    };
    for (Item number = 0; number < small_end; ++number)
      if (is_seen_[number]) assign(number, number);
    std::vector<std::pair<std::uint64_t, Item>> large(large_numbers_.begin(), large_numbers_.end());
    std::ranges::sort(large);
    for (const auto& [number, position] : large) assign(small_end + position, number);
    budget_.check();
    if (const Item unused = small_end - static_cast<Item>(labels.size());
        large.empty() && unused > 0 && labels[0] == unused)  // as where they run from 1
      recode([=](Item stored) { return stored - unused; });
    else if (labels.size() < small_end || !large.empty())
      recode([&](Item stored) { return code_of[stored]; });
    return labels;
  }

  const std::string& name_;
  std::size_t expected_bytes_, bytes_read_ = 0, lines_ = 0;
  Budget& budget_;
  Charge charge_;
  Buffer<Item> numbers_;
  Buffer<std::uint64_t> line_ends_;
  SetList rows_;
  std::vector<char> is_seen_;  // by number, below kFirstLarge
  std::unordered_map<std::uint64_t, Item> large_numbers_;
};

/// Gives the text from an offset on.
using Opener = std::function<Source(std::size_t offset)>;

/// Where each run of lines starts. There is no cut inside a very long line.
std::vector<std::size_t> run_starts(const Opener& open, std::size_t bytes, unsigned runs) {
  std::vector<std::size_t> starts = {0};
  for (unsigned run = 1; run < runs; ++run) {
    const std::size_t near = bytes / runs * run;
    std::string ahead(kPiece, ' ');
    open(near)(ahead.data(), ahead.size());
    if (const std::size_t end = ahead.find('\n'); end != ahead.npos && near + end >= starts.back())
      starts.push_back(near + end + 1);
  }
  return starts;
}

/// `bytes` is the text's size, or 0 if that is not known.
Dataset parse(const Opener& open, std::size_t bytes, const std::string& name,
              const Limits& limits) {
  Budget budget(limits);
  // The later runs' rows are there twice for a moment.
  const unsigned wanted = parts_for({bytes / 2}, budget);
  const std::vector<std::size_t> starts =
      run_starts(open, bytes, wanted > 1 && budget.can_spare(2 * bytes) ? wanted : 1);
  const auto runs = static_cast<unsigned>(starts.size());
  const auto size_of = [&](unsigned run) {
    return run + 1 < runs ? starts[run + 1] - starts[run] : SIZE_MAX;
  };
  std::list<Parser> parsers;
  for (unsigned run = 0; run < runs; ++run)
    parsers.emplace_back(
        name, run == 0 ? bytes : std::min(size_of(run), bytes - std::min(bytes, starts[run])),
        budget);
  std::vector<std::atomic<bool>> is_needless(runs);  // after a fault
  in_parallel(runs, budget, [&](unsigned run) {
    const Source source = open(starts[run]);
    const auto own_lines = [&, left = size_of(run)](char* buffer, std::size_t size) mutable {
      const std::size_t got = is_needless[run] ? 0 : source(buffer, std::min(size, left));
      return left -= got, got;
    };
    Parser& parser = *std::next(parsers.begin(), run);
    parser.parse(own_lines, run == 0);
    if (parser.fault) std::fill(is_needless.begin() + run, is_needless.end(), true);
  });
  for (std::size_t line = 1; const Parser& parser : parsers) {
    if (const auto& fault = parser.fault)
      throw InputError(name + ", line " + std::to_string(line + fault->line) + ": " + fault->cause);
    line += parser.lines();
  }
  for (auto next = std::next(parsers.begin()); next != parsers.end(); next = parsers.erase(next))
    parsers.front().take_over(*next);
  return parsers.front().finish();
}

}  // namespace

Dataset parse_fimi(std::string_view text, const std::string& name, const Limits& limits) {
  const auto open = [&](std::size_t offset) -> Source {
    return [rest = text.substr(offset)](char* buffer, std::size_t size) mutable {
      const std::size_t copied = rest.copy(buffer, size);
      rest.remove_prefix(copied);
      return copied;
    };
  };
  return parse(open, text.size(), name, limits);
}

Dataset read_fimi(const std::filesystem::path& path, const Limits& limits) {
  const auto fail = [&] {
    const std::string cause = std::generic_category().message(errno);
    throw InputError("cannot read " + path.string() + ": " + cause);
  };
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"),
                                                             std::fclose);
  if (!file) fail();
  std::error_code unknown;  // a pipe has no size
  const std::uintmax_t bytes = std::filesystem::file_size(path, unknown);
  // The first run reads the stream, which a pipe can do too. The others leave its position alone.
  const auto open = [&](std::size_t start) -> Source {
    return [&, start, offset = static_cast<off_t>(start)](char* buffer, std::size_t size) mutable {
      const ssize_t got = start == 0 ? std::fread(buffer, 1, size, file.get())
                                     : pread(fileno(file.get()), buffer, size, offset);
      if (start == 0 ? std::ferror(file.get()) : got < 0) fail();
      return offset += got, static_cast<std::size_t>(got);
    };
  };
  return parse(open, unknown ? 0 : bytes, path.string(), limits);
}

}  // namespace zdd
