#pragma once

#include <stdexcept>

namespace zdd {

/// The base of the library's own exceptions. A wrong argument is a `std::invalid_argument`, and a
/// file that cannot be written is a `std::system_error`.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Data that cannot be read. The message names the file, the line and the cause.
struct InputError : Error {
  using Error::Error;
};

/// The call needed more than `Limits::max_memory`, or more than the system would give.
struct MemoryLimitError : Error {
  using Error::Error;
};

/// The call ran past `Limits::timeout`.
struct TimeLimitError : Error {
  using Error::Error;
};

}  // namespace zdd
