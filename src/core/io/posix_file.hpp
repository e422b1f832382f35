#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>

namespace doppio::io {

/// An open file. What fails throws a `file` error with the system's reason, and leaves it to the
/// caller to name the file: see `concerning`.
class PosixFile {
 public:
  /// `flags` are those of open(2).
  PosixFile(std::filesystem::path const& path, int flags);
  PosixFile(PosixFile const&) = delete;
  PosixFile& operator=(PosixFile const&) = delete;
  ~PosixFile();

  std::uint64_t size() const;
  /// Whether it has been deleted, or another has taken its name.
  bool is_removed() const;
  /// Gives zeros past the end.
  void read(std::uint64_t offset, std::span<std::byte> bytes) const;
  void write(std::uint64_t offset, std::span<std::byte const> bytes) const;
  void resize(std::uint64_t size) const;
  /// Returns once the disk has all that was written.
  void sync() const;
  /// Throws if another writer has claimed the file. Readers are not kept out.
  void claim() const;

 private:
  int descriptor_;
};

/// A file beside `target` that takes its place in one step, or else disappears.
class Replacement {
 public:
  explicit Replacement(std::filesystem::path const& target);
  Replacement(Replacement const&) = delete;
  Replacement& operator=(Replacement const&) = delete;
  ~Replacement();

  std::filesystem::path const& path() const { return path_; }
  PosixFile const& file() const { return file_; }
  /// Syncs the file, renames it, and syncs the folder.
  void commit();

 private:
  std::filesystem::path target_, path_;
  PosixFile file_;
  bool is_committed_ = false;
};

}  // namespace doppio::io
