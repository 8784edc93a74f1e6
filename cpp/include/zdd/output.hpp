#pragma once

#include <filesystem>
#include <string_view>

namespace zdd {

/// A file that replaces `path` at `commit`, and otherwise leaves no trace. Until then it has no
/// name (on Linux, where the file system allows), so that not even a killed process leaves it
/// behind. Pipes and devices are written directly. Every failure is a
/// std::filesystem::filesystem_error.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);
  OutputFile(const OutputFile&) = delete;
  ~OutputFile() { discard(); }

  /// All of `bytes`, in as many system calls as that takes.
  void write(std::string_view bytes);
  /// For writing by other means. It stays this object's.
  int descriptor() const { return descriptor_; }
  void commit();
  /// Does nothing after `commit`.
  void discard();

 private:
  void require(bool succeeded);

  std::filesystem::path path_;
  std::filesystem::path target_, temporary_;  // both empty if the file is written directly
  int descriptor_ = -1;
  bool is_named_ = false;  // whether `temporary_` exists
};

}  // namespace zdd
