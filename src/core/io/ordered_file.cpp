#include "io/ordered_file.hpp"

#include "base/bytes.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <optional>
#include <ranges>
#include <utility>

namespace doppio::io {

struct OrderedWrites {
  struct Held {
    haddr_t address;
    H5FD_mem_t type;
    Bytes bytes;
  };

  void read(haddr_t address, std::span<std::byte> bytes) const {
    file.read(address, bytes);
    for (Held const& newer : held) {
      haddr_t const first = std::max(address, newer.address);
      haddr_t const end = std::min(address + bytes.size(), newer.address + newer.bytes.size());
      if (first >= end) continue;
      std::copy_n(&newer.bytes[first - newer.address], end - first, &bytes[first - address]);
    }
  }

  void write(H5FD_mem_t type, haddr_t address, std::span<std::byte const> bytes) {
    bool const is_new_data = type == H5FD_MEM_DRAW && !is_shrinking;
    if (!failure && !is_closing && (is_new_data || address >= committed_end)) {
      try {
        file.write(address, bytes);
        return;
      } catch (Error const& error) {
        failure = error;
      }
    }
    if (is_new_data) return;
    std::erase_if(held, [&](Held const& older) { return older.address == address; });
    held.push_back({address, type, {bytes.begin(), bytes.end()}});
  }

  /// The order in which each write leaves a growing file whole: first the superblock, which says
  /// where the file ends; then the indices of chunks from the root down, so that what a split takes
  /// out of a node can be found elsewhere; last the headers, which say how long the datasets are.
  /// A file that shrinks takes the reverse order, and so has all its new headers before data go.
  static int turn_of(Held const& write) {
    constexpr std::size_t level_in_node = 5;
    if (write.type == H5FD_MEM_SUPER) return std::numeric_limits<int>::min();
    if (write.type == H5FD_MEM_BTREE && write.bytes.size() > level_in_node) {
      return -static_cast<int>(write.bytes[level_in_node]);
    }
    return write.type == H5FD_MEM_OHDR ? 2 : 1;
  }

  void commit() {
    if (failure) throw Error(*failure);
    // The headers keep HDF5's order, that of their addresses, and so of their creation.
    // Not stable_sort, in which clang finds a deprecated call of libstdc++ 12.
    std::multimap<int, Held> by_turn;
    for (Held& write : held) by_turn.emplace(turn_of(write), std::move(write));
    std::ranges::move(by_turn | std::views::values, held.begin());
    if (std::exchange(is_shrinking, false)) std::ranges::reverse(held);
    try {
      if (allocated_end > file.size()) file.resize(allocated_end);
      for (Held const& write : held) file.write(write.address, write.bytes);
      if (allocated_end < file.size()) file.resize(allocated_end);
    } catch (Error const& error) {
      failure = error;
      throw;
    }
    held.clear();
    committed_end = allocated_end;
  }

  PosixFile const& file;
  haddr_t committed_end = file.size();
  haddr_t allocated_end = 0;
  std::vector<Held> held;
  std::optional<Error> failure;
  bool is_shrinking = false;
  bool is_closing = false;
};

namespace {

struct Driver {
  H5FD_t base;  ///< first, since HDF5 knows only this part
  OrderedWrites* writes;
};

OrderedWrites& writes_of(H5FD_t const* file) {
  return *reinterpret_cast<Driver const*>(file)->writes;
}

/// No exception may pass through the library.
template <class Work> herr_t status_of(Work work) noexcept {
  try {
    work();
    return 0;
  } catch (...) {
    return -1;
  }
}

H5FD_class_t driver_class() {
  H5FD_class_t driver{};
#if H5_VERSION_GE(1, 13, 2)
  driver.version = H5FD_CLASS_VERSION;
  driver.value = 400;  // from the range for drivers that are not public
#endif
  driver.name = "doppio";
  driver.maxaddr = std::numeric_limits<std::int64_t>::max();
  driver.fc_degree = H5F_CLOSE_WEAK;
  driver.fapl_size = sizeof(OrderedWrites*);
  driver.open = [](char const*, unsigned, hid_t access, haddr_t) {
    auto* const writes = *static_cast<OrderedWrites* const*>(H5Pget_driver_info(access));
    return reinterpret_cast<H5FD_t*>(new (std::nothrow) Driver{{}, writes});
  };
  driver.close = [](H5FD_t* file) {
    delete reinterpret_cast<Driver*>(file);
    return herr_t{0};
  };
  driver.get_eoa = [](H5FD_t const* file, H5FD_mem_t) { return writes_of(file).allocated_end; };
  driver.set_eoa = [](H5FD_t* file, H5FD_mem_t, haddr_t end) {
    writes_of(file).allocated_end = end;
    return herr_t{0};
  };
  driver.get_eof = [](H5FD_t const* file, H5FD_mem_t) { return writes_of(file).committed_end; };
  driver.read = [](H5FD_t* file, H5FD_mem_t, hid_t, haddr_t address, std::size_t size, void* to) {
    return status_of([&] { writes_of(file).read(address, {static_cast<std::byte*>(to), size}); });
  };
  driver.write = [](H5FD_t* file, H5FD_mem_t type, hid_t, haddr_t address, std::size_t size,
                    void const* from) {
    return status_of(
        [&] { writes_of(file).write(type, address, {static_cast<std::byte const*>(from), size}); });
  };
  return driver;
}

}  // namespace

OrderedFile::OrderedFile(PosixFile const& file, hid_t access, hid_t creation)
    : writes_(new OrderedWrites{file}) {
  static H5FD_class_t const description = driver_class();
  static hid_t const driver = checked(H5FDregister(&description));
  OrderedWrites* const writes = writes_.get();
  checked(H5Pset_driver(access, driver, static_cast<void const*>(&writes)));
  id_ = Id(writes->committed_end == 0 ? H5Fcreate("ordered", H5F_ACC_TRUNC, creation, access)
                                      : H5Fopen("ordered", H5F_ACC_RDWR, access));
}

OrderedFile::~OrderedFile() { writes_->is_closing = true; }

void OrderedFile::expect_shrinkage() { writes_->is_shrinking = true; }

void OrderedFile::commit() {
  checked(H5Fflush(id_, H5F_SCOPE_LOCAL));
  writes_->commit();
}

void OrderedFile::finish() {
  id_ = Id();
  writes_->commit();
}

}  // namespace doppio::io
