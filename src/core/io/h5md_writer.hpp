#pragma once

#include "io/ordered_file.hpp"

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
};

/// Appends frames to an H5MD file. Each is in the file, whole, when `append` returns.
class H5mdWriter {
 public:
  /// In the rows beyond those of a frame.
  static constexpr int unused = -10;
  using Rows = std::variant<std::span<double const>, std::span<std::int32_t const>>;

  /// Makes the file if it is missing or empty. Of an existing one it keeps at most `most_frames`.
  H5mdWriter(std::filesystem::path const& path, H5mdSettings settings,
             std::optional<std::size_t> most_frames);
  H5mdWriter(H5mdWriter const&) = delete;
  H5mdWriter& operator=(H5mdWriter const&) = delete;
  ~H5mdWriter() = default;

  std::size_t frames() const { return frames_; }
  /// `values` has the rows of each wanted series. If it throws, the writer is of no further use.
  void append(std::int64_t step, double time, std::span<Rows const> values);
  void sync() const { file_->sync(); }

 private:
  void create(std::filesystem::path const& path) const;
  void open();
  template <class T> void append_rows(hid_t dataset, std::span<T const> rows) const;

  H5mdSettings settings_;
  std::unique_ptr<PosixFile> file_;
  std::unique_ptr<OrderedFile> hdf5_;
  std::vector<Id> datasets_;  ///< the steps, the times, the wanted values, and then the others
  std::size_t frames_ = 0;
};

}  // namespace doppio::io
