// What Linux says is left: of the machine, and of the control groups, version 1 or 2, that a
// container or a batch job runs in.
#pragma once

#include <cstddef>
#include <filesystem>

namespace zdd::detail {

/// Each is the least that this process's groups and their ancestors allow, or SIZE_MAX. `root` has
/// the folders proc and sys.
std::size_t memory_left_in_groups(const std::filesystem::path& root = "/");
std::size_t cores_in_groups(const std::filesystem::path& root = "/");

/// What the whole machine has available.
std::size_t memory_left_in_machine();

}  // namespace zdd::detail
