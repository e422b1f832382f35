#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace doppio::gpu {

/// A folder of values by key, which many processes may fill at once. What it holds will be run, so
/// nobody but the user may be able to write it.
class CacheDirectory {
 public:
  /// `$XDG_CACHE_HOME/doppio`, else `~/.cache/doppio`.
  static std::filesystem::path default_path();

  /// Makes the folder if need be. Throws if it is not safe.
  explicit CacheDirectory(std::filesystem::path const& path);
  CacheDirectory(CacheDirectory const&) = delete;
  CacheDirectory& operator=(CacheDirectory const&) = delete;
  ~CacheDirectory();

  /// Empty if the entry is missing or damaged.
  std::optional<std::string> find(std::string_view key) const;
  /// Readers see all of the entry or none. On a full disk nothing is stored.
  void store(std::string_view key, std::string_view value) const;

 private:
  /// Entries are opened through this, so they are in the folder that was checked, even if its path
  /// has since been made to lead elsewhere.
  int descriptor_;
};

}  // namespace doppio::gpu
