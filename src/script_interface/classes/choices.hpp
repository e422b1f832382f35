#pragma once

#include "base/error.hpp"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/predicate.hpp>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

namespace doppio::script {

/// The names by which a script chooses among a few values. Letter case does not matter.
template <class T, std::size_t N> struct Choices {
  using Entry = std::pair<std::string_view, T>;

  std::string_view parameter;
  std::array<Entry, N> entries;

  T parse(std::string_view given) const {
    std::string valid;
    for (auto const& [name, value] : entries) {
      if (boost::iequals(name, given)) return value;
      valid += concat(valid.empty() ? "'" : ", '", name, "'");
    }
    fail(ErrorKind::invalid_value, parameter, " must be one of ", valid, ", not '", given, "'");
  }

  std::string name_of(T value) const {
    return std::string(std::ranges::find(entries, value, &Entry::second)->first);
  }
};

constexpr Choices<int, 3> axis_names(std::string_view parameter) {
  return {parameter, {{{"x", 0}, {"y", 1}, {"z", 2}}}};
}

}  // namespace doppio::script
