#include "script_interface/object/spelling.hpp"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/join.hpp>
#include <cstddef>
#include <numeric>
#include <utility>

namespace doppio::script {
namespace {

/// Words that people reach for, which no edit distance would connect with the right name.
constexpr std::array<std::pair<std::string_view, std::string_view>, 7> synonyms{{
    {"charge", "q"},
    {"position", "pos"},
    {"velocity", "v"},
    {"force", "f"},
    {"temperature", "kT"},
    {"dt", "time_step"},
    {"box", "box_l"},
}};

/// Levenshtein's distance, with one row of the table kept.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (char const letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      std::size_t const replaced = diagonal + (letter == to[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

std::string_view nearest(std::string_view given, std::vector<std::string> const& known) {
  std::string const lowered = boost::to_lower_copy(std::string(given));
  for (auto const& [word, name] : synonyms) {
    if (word == lowered && std::ranges::find(known, name) != known.end()) return name;
  }
  std::string_view best;
  std::size_t best_distance = given.size() / 2 + 1;
  for (std::string const& name : known) {
    std::size_t const distance = edit_distance(lowered, boost::to_lower_copy(name));
    if (distance < best_distance) {
      best = name;
      best_distance = distance;
    }
  }
  return best;
}

}  // namespace

std::string spelling_hint(std::string_view given, std::vector<std::string> const& known) {
  if (known.empty()) return "";
  std::string_view const name = nearest(given, known);
  if (name.empty()) return "; valid are " + boost::join(known, ", ");
  return "; did you mean '" + std::string(name) + "'?";
}

}  // namespace doppio::script
