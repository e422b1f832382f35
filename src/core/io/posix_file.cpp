#include "io/posix_file.hpp"

#include "base/error.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <system_error>

namespace doppio::io {
namespace {

[[noreturn]] void fail_by_errno() { fail(ErrorKind::file, std::generic_category().message(errno)); }

/// Makes a system call again if a signal has interrupted it.
template <class Call> auto system_call(Call call) {
  while (true) {
    auto const result = call();
    if (result >= 0) return result;
    if (errno != EINTR) fail_by_errno();
  }
}

}  // namespace

PosixFile::PosixFile(std::filesystem::path const& path, int flags)
    : descriptor_(system_call([&] { return open(path.c_str(), flags | O_CLOEXEC, 0666); })) {}

PosixFile::~PosixFile() { close(descriptor_); }

std::uint64_t PosixFile::size() const {
  struct stat status{};
  system_call([&] { return fstat(descriptor_, &status); });
  return status.st_size;
}

bool PosixFile::is_removed() const {
  struct stat status{};
  system_call([&] { return fstat(descriptor_, &status); });
  return status.st_nlink == 0;
}

void PosixFile::read(std::uint64_t offset, std::span<std::byte> bytes) const {
  while (!bytes.empty()) {
    auto const done = system_call(
        [&] { return pread(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset)); });
    if (done == 0) break;
    offset += done;
    bytes = bytes.subspan(done);
  }
  std::ranges::fill(bytes, std::byte{});
}

void PosixFile::write(std::uint64_t offset, std::span<std::byte const> bytes) const {
  while (!bytes.empty()) {
    auto const done = system_call([&] {
      return pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    });
    offset += done;
    bytes = bytes.subspan(done);
  }
}

void PosixFile::resize(std::uint64_t size) const {
  system_call([&] { return ftruncate(descriptor_, static_cast<off_t>(size)); });
}

void PosixFile::sync() const {
  // EINVAL is from a file system that has nothing to sync.
  system_call([&] { return fsync(descriptor_) == 0 || errno == EINVAL ? 0 : -1; });
}

void PosixFile::claim() const {
  // HDF5's readers use flock(2), which does not see this kind of lock.
  struct flock whole{.l_type = F_WRLCK, .l_whence = SEEK_SET};
  // Any other failure is from a file system without locks, as clusters often have.
  if (fcntl(descriptor_, F_OFD_SETLK, &whole) != 0 && (errno == EAGAIN || errno == EACCES)) {
    fail(ErrorKind::file, "another job is writing it");
  }
}

// The name is always the same, so that killed jobs do not fill the disk with such files.
Replacement::Replacement(std::filesystem::path const& target)
    : target_(std::filesystem::weakly_canonical(std::filesystem::absolute(target))),
      path_(target_.string() + ".partial"),
      file_(path_, O_RDWR | O_CREAT) {
  file_.claim();
  file_.resize(0);
}

Replacement::~Replacement() {
  if (!is_committed_) unlink(path_.c_str());
}

void Replacement::commit() {
  file_.sync();
  system_call([&] { return std::rename(path_.c_str(), target_.c_str()); });
  is_committed_ = true;
  PosixFile(target_.parent_path(), O_RDONLY | O_DIRECTORY).sync();
}

}  // namespace doppio::io
