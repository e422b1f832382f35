#pragma once

#include "base/portable.hpp"

#include <algorithm>
#include <cstddef>
#include <new>
#include <type_traits>
#include <variant>

namespace doppio {

/// A `std::variant` of formulas that device code can visit too.
template <class... Kinds> class AnyOf {
  static_assert((std::is_trivially_copyable_v<Kinds> && ...));

 public:
  explicit AnyOf(std::variant<Kinds...> const& formula) : kind_(static_cast<int>(formula.index())) {
    std::visit([&]<class Kind>(Kind const& value) { new (bytes_) Kind(value); }, formula);
  }

  template <class Visit> DOPPIO_FORMULA void visit(Visit visit) const {
    int const kind = kind_;
    int index = 0;
    static_cast<void>(
        ((kind == index++ && (visit(*reinterpret_cast<Kinds const*>(bytes_)), true)) || ...));
  }

 private:
  alignas(std::max({alignof(Kinds)...})) std::byte bytes_[std::max({sizeof(Kinds)...})]{};
  int kind_;
};

}  // namespace doppio
