#pragma once

#include "io/ordered_file.hpp"

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace doppio::io {

/// A time-dependent group of an H5MD file.
struct Series {
  std::string path;
  bool is_real = true;
  /// The rows of a frame that fit into a chunk. Zero if a frame is a single row.
  std::size_t chunk_rows = 0;
  int width = 0;  ///< of a row; zero for a bare number
  std::string unit;
  bool is_wanted = true;  ///< else it is only kept in step, if the file has it
};

struct H5mdSettings {
  std::vector<Series> series;  ///< the first has the steps and times that all share
  std::string time_unit, script, author, version;
  int compression = 0;  ///< the level of deflate
  bool single_precision = false;
  std::array<bool, 3> periodic{true, true, true};
};

/// How far a writer has come, and in which file.
struct H5mdProgress {
  std::size_t frames = 0;
  /// Drawn when the file is made. A file or a checkpoint may lack it.
  std::optional<std::string> identity;
  std::optional<double> last_time;
};

/// Appends frames to an H5MD file. Each is in the file, whole, when `append` returns.
class H5mdWriter {
 public:
  /// In the rows beyond those of a frame.
  static constexpr int unused = -10;
  using Rows = std::variant<std::span<double const>, std::span<std::int32_t const>>;

  /// Makes the file if it is missing or empty. With `earlier` it drops the frames after those, or
  /// throws if this is another file.
  H5mdWriter(std::filesystem::path const& path, H5mdSettings settings,
             std::optional<H5mdProgress> const& earlier);
  H5mdWriter(H5mdWriter const&) = delete;
  H5mdWriter& operator=(H5mdWriter const&) = delete;
  ~H5mdWriter() = default;

  H5mdProgress progress() const { return {frames_, identity_, last_time_}; }
  /// `values` has the rows of each wanted series. If it throws, the writer is of no further use.
  void append(std::int64_t step, double time, std::span<Rows const> values);
  void sync() const { file_->sync(); }

 private:
  void create(std::filesystem::path const& path, std::string const& identity) const;
  void open();
  void require_continuation_of(H5mdProgress const& earlier) const;
  template <class T> void append_rows(hid_t dataset, std::span<T const> rows) const;

  H5mdSettings settings_;
  std::unique_ptr<PosixFile> file_;
  std::unique_ptr<OrderedFile> hdf5_;
  std::vector<Id> datasets_;  ///< the steps, the times, the wanted values, and then the others
  std::size_t frames_ = 0;
  std::string identity_;
  std::optional<double> last_time_;
};

}  // namespace doppio::io
