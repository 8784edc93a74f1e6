#pragma once

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>

#include "runtime/budget.hpp"
#include "runtime/machine.hpp"
#include "zdd/errors.hpp"

namespace zdd::detail {

/// An array of plain values that is charged to a budget. New elements are uninitialised, and
/// growth goes through realloc, which moves large blocks without a copy.
template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  explicit Buffer(Budget& budget, std::size_t size = 0) : budget_(&budget) { grow_to(size); }
  Buffer(Budget& budget, std::size_t size, const T& value) : Buffer(budget, size) {
    Ticker(budget).in_parts(size, [&](std::size_t first, std::size_t last) {
      std::fill(data_ + first, data_ + last, value);
    });
  }
  Buffer(Buffer&& other) noexcept : budget_(other.budget_) { *this = std::move(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    std::swap(budget_, other.budget_);
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    return *this;
  }
  ~Buffer() {
    std::free(data_);
    budget_->refund(size_ * sizeof(T));
  }

  /// Makes room for `size` elements, and keeps those it has.
  void grow_to(std::size_t size) {
    if (size <= size_) return;
    const std::size_t added = (size - size_) * sizeof(T);
    budget_->charge(added);
    void* block = std::realloc(static_cast<void*>(data_), size * sizeof(T));
    if (!block) {
      budget_->refund(added);
      throw MemoryLimitError("the system refused " + std::to_string(size * sizeof(T)) + " bytes");
    }
    prefer_huge_pages(block, size * sizeof(T));
    data_ = static_cast<T*>(block);
    size_ = size;
  }
  /// The same, with room to spare, for a buffer that grows a little at a time.
  void ensure(std::size_t size) {
    if (size > size_) [[unlikely]]
      grow_to(std::max(size, size_ + size_ / 2));
  }

  struct Free {
    void operator()(T* block) const { std::free(block); }
  };
  using Block = std::unique_ptr<T[], Free>;
  /// Hands over the elements, which are then charged to nothing.
  Block release() {
    budget_->refund(std::exchange(size_, 0) * sizeof(T));
    return Block(std::exchange(data_, nullptr));
  }

  std::size_t size() const { return size_; }
  T* data() { return data_; }
  const T* data() const { return data_; }
  T& operator[](std::size_t i) { return data_[i]; }
  const T& operator[](std::size_t i) const { return data_[i]; }

 private:
  Budget* budget_;
  T* data_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace zdd::detail
