#pragma once

#include <cassert>
#include <cstddef>
#include <cstring>
#include <span>
#include <type_traits>
#include <vector>

namespace doppio {

/// Plain data on its way to another rank of the same program.
using Bytes = std::vector<std::byte>;

template <class T> void append_all(Bytes& bytes, std::span<T> values) {
  static_assert(std::is_trivially_copyable_v<T>);
  if (values.empty()) return;
  std::size_t const end = bytes.size();
  bytes.resize(end + values.size_bytes());
  std::memcpy(&bytes[end], values.data(), values.size_bytes());
}

template <class T> void append(Bytes& bytes, T const& value) {
  append_all(bytes, std::span(&value, 1));
}

/// Appends the length, then the values.
template <class T> void append_list(Bytes& bytes, std::span<T> values) {
  append(bytes, values.size());
  append_all(bytes, values);
}

/// Takes out of Bytes what the functions above put in, in the same order.
class ByteReader {
 public:
  explicit ByteReader(std::span<std::byte const> bytes) : rest_(bytes) {}

  bool done() const { return rest_.empty(); }

  template <class T> void read_all(std::span<T> values) {
    assert(values.size_bytes() <= rest_.size());
    if (values.empty()) return;
    std::memcpy(values.data(), rest_.data(), values.size_bytes());
    rest_ = rest_.subspan(values.size_bytes());
  }

  template <class T> T read() {
    T value{};
    read_all(std::span(&value, 1));
    return value;
  }

  template <class T> std::vector<T> read_list() {
    std::vector<T> values(read<std::size_t>());
    read_all(std::span(values));
    return values;
  }

 private:
  std::span<std::byte const> rest_;
};

/// Calls `visit(k, value)` for the values of each part k, which holds nothing else.
template <class T, class Visit> void for_each_in(std::span<Bytes const> parts, Visit visit) {
  for (int k = 0; k < std::ssize(parts); ++k) {
    for (ByteReader reader(parts[k]); !reader.done();) visit(k, reader.read<T>());
  }
}

}  // namespace doppio
