#pragma once

#include "io/hdf5.hpp"
#include "io/posix_file.hpp"

#include <memory>

namespace doppio::io {

struct OrderedWrites;

/// An HDF5 file that is written so that it is whole at every moment.
///
/// HDF5 writes its metadata in any order, so a kill can leave an index that points past the end of
/// the file, and it does not recover from a write that fails. Its SWMR mode would keep the order,
/// but marks the file so that plain readers refuse it after a kill. So HDF5 gets a file driver of
/// ours: new space is written at once, changes to the old metadata wait for `commit`, and a failure
/// is kept from the library. After a failure the file stays as it was at the last commit.
class OrderedFile {
 public:
  /// Makes an HDF5 file in `file` if that is empty, else opens it. `file` must outlive this.
  /// `access` and `creation` are HDF5's property lists.
  OrderedFile(PosixFile const& file, hid_t access, hid_t creation = H5P_DEFAULT);
  OrderedFile(OrderedFile const&) = delete;
  OrderedFile& operator=(OrderedFile const&) = delete;
  /// Drops what has not been committed. All objects in the file must have been closed.
  ~OrderedFile();

  hid_t root() const { return id_; }

  /// Says that the changes up to the next commit shorten datasets. HDF5 then fills what it cuts
  /// off, which must wait until no header counts it any more.
  void expect_shrinkage();
  /// Throws if any write has failed.
  void commit();
  /// Closes and commits, as a file of HDF5's later formats needs: it is marked while it is open.
  void finish();

 private:
  std::unique_ptr<OrderedWrites> writes_;
  Id id_;
};

}  // namespace doppio::io
