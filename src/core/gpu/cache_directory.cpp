#include "gpu/cache_directory.hpp"

#include "base/environment.hpp"
#include "base/error.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <boost/uuid/name_generator_sha1.hpp>
#include <boost/uuid/nil_generator.hpp>
#include <boost/uuid/random_generator.hpp>
#include <boost/uuid/uuid_io.hpp>
#include <cerrno>
#include <system_error>
#include <utility>

namespace doppio::gpu {
namespace {

namespace fs = std::filesystem;

std::string digest(std::string_view text) {
  return to_string(
      boost::uuids::name_generator_sha1(boost::uuids::nil_uuid())(text.data(), text.size()));
}

/// What an entry begins with. It shows damage, and an entry under the name of another.
std::string seal(std::string_view key, std::string_view value) {
  return digest(digest(key).append(value));
}

/// Makes the folder and those above it for the user alone. A failure shows when it is opened.
void make_private_folders(fs::path const& path) {
  fs::path made;
  for (fs::path const& part : path) mkdir((made /= part).c_str(), S_IRWXU);
}

int open_safe_folder(fs::path const& path) {
  auto const refuse = [&](std::string const& reason) {
    fail(ErrorKind::invalid_value, "the JIT cache directory ", path, " is refused: ", reason);
  };
  make_private_folders(path);
  int const descriptor = open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) refuse(std::generic_category().message(errno));

  struct stat status{};
  bool const is_own = fstat(descriptor, &status) == 0 && status.st_uid == geteuid();
  if (!is_own || (status.st_mode & (S_IWGRP | S_IWOTH)) != 0) {
    close(descriptor);
    refuse(is_own ? "others may write it" : "another user owns it");
  }
  return descriptor;
}

}  // namespace

fs::path CacheDirectory::default_path() {
  // The XDG specification says to ignore a relative path.
  if (auto const cache = environment("XDG_CACHE_HOME"); cache && fs::path(*cache).is_absolute()) {
    return fs::path(*cache) / "doppio";
  }
  if (auto const home = environment("HOME")) return fs::path(*home) / ".cache" / "doppio";
  fail(ErrorKind::home_not_found,
       "there is no place for the JIT cache, since neither XDG_CACHE_HOME nor HOME is set; set one "
       "of them, or jit_cache_dir");
}

CacheDirectory::CacheDirectory(fs::path const& path) : descriptor_(open_safe_folder(path)) {}

CacheDirectory::~CacheDirectory() { close(descriptor_); }

std::optional<std::string> CacheDirectory::find(std::string_view key) const {
  int const file = openat(descriptor_, digest(key).c_str(), O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
  if (file < 0) return std::nullopt;
  std::string entry;
  std::array<char, 1U << 16U> piece{};
  for (ssize_t count = 0; (count = read(file, piece.data(), piece.size())) > 0;) {
    entry.append(piece.data(), count);
  }
  close(file);

  std::size_t const seal_size = seal(key, "").size();
  if (entry.size() < seal_size) return std::nullopt;
  std::string value = entry.substr(seal_size);
  if (!entry.starts_with(seal(key, value))) return std::nullopt;
  return value;
}

void CacheDirectory::store(std::string_view key, std::string_view value) const {
  std::string const draft = to_string(boost::uuids::random_generator()()) + ".part";
  int const file = openat(descriptor_, draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                          S_IRUSR | S_IWUSR);
  if (file < 0) return;
  std::string const entry = seal(key, value).append(value);
  bool const is_whole = std::cmp_equal(write(file, entry.data(), entry.size()), entry.size());
  if (close(file) != 0 || !is_whole ||
      renameat(descriptor_, draft.c_str(), descriptor_, digest(key).c_str()) != 0) {
    unlinkat(descriptor_, draft.c_str(), 0);
  }
}

}  // namespace doppio::gpu
