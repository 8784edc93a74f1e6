#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "runtime/buffer.hpp"

namespace zdd::detail {

/// Stack-ordered scratch memory: a recursion takes a mark, allocates, and rewinds to the mark.
class Arena {
 public:
  /// Every allocation starts on this boundary, and may be read and written this far past its end,
  /// so that vector loops need no scalar tail.
  static constexpr std::size_t kSlack = 64;

  struct Mark {
    std::byte* next = nullptr;
    std::byte* end = nullptr;
    std::size_t chunks_in_use = 0;
  };

  explicit Arena(Budget& budget) : budget_(budget) {}

  Mark mark() const { return top_; }
  void rewind(const Mark& mark) { top_ = mark; }

  template <class T>
  T* allocate(std::size_t count) {
    const std::size_t bytes = (count * sizeof(T) + 2 * kSlack - 1) & ~(kSlack - 1);
    if (bytes > static_cast<std::size_t>(top_.end - top_.next)) [[unlikely]]
      open_chunk(bytes);
    return reinterpret_cast<T*>(std::exchange(top_.next, top_.next + bytes));
  }

  template <class T>
  T* allocate_zeroed(std::size_t count) {
    return static_cast<T*>(std::memset(allocate<T>(count), 0, count * sizeof(T)));
  }

 private:
  [[gnu::noinline]] void open_chunk(std::size_t bytes) {
    const std::size_t index = top_.chunks_in_use;
    if (index == chunks_.size()) chunks_.emplace_back(budget_);
    Buffer<std::byte>& chunk = chunks_[index];
    // Under stress each allocation has a chunk to itself, so that a sanitizer sees its bounds.
    const std::size_t usual =
        kStress ? 0 : std::size_t{16} << 10 << std::min<std::size_t>(2 * index, 6);
    chunk.ensure(std::max(bytes + kSlack, usual));
    const std::size_t lead = -reinterpret_cast<std::uintptr_t>(chunk.data()) % kSlack;
    top_ = {chunk.data() + lead, chunk.data() + chunk.size(), index + 1};
  }

  Budget& budget_;
  std::vector<Buffer<std::byte>> chunks_;
  Mark top_;
};

}  // namespace zdd::detail
