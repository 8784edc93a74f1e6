#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <optional>
#include <string_view>

namespace zdd {

/// Bounds on one call. A call that passes one throws, and leaves its arguments as they were.
struct Limits {
  /// Wall-clock seconds.
  std::optional<double> timeout = {};
  /// Bytes that the call may allocate. The default is most of what is free.
  std::optional<std::size_t> max_memory = {};
  /// 0 means the cores that this process may use.
  unsigned threads = 0;
  /// Runs on the calling thread about 20 times a second with a rough share of the work done.
  /// Throw from it to cancel: the exception comes out of the call.
  std::function<void(double)> poll = {};
  /// When the timeout starts, so that several calls can share one. By default, when the call does.
  /// Cursors and managers ignore it.
  std::optional<std::chrono::steady_clock::time_point> started = {};
};

/// The bytes that a call under `limits` may allocate.
std::size_t memory_budget(const Limits& limits = {});

/// The kernels in use: "baseline", "avx2" or "avx512". The environment's `ZDD_SIMD` forces one.
std::string_view simd_level();

}  // namespace zdd
