#pragma once

#include "script_interface/object/object.hpp"

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace doppio::script {

/// All classes that a script can make. Every rank fills its registry in the same order, so that
/// a number is enough to name a method in a message.
class Registry {
 public:
  Registry() = default;
  // Classes and methods point at each other, so the tables stay where they were filled.
  Registry(Registry const&) = delete;
  Registry& operator=(Registry const&) = delete;
  ~Registry() = default;

  Class& add(Class class_info);
  Method& add(Class const& owner, Method method);

  /// Throws for an unknown name, and suggests the nearest.
  Class const& find(std::string_view name) const;
  std::vector<std::string> names(std::string_view family) const;
  std::deque<Class> const& classes() const { return classes_; }
  Method const& method(std::uint32_t id) const { return methods_.at(id); }

 private:
  std::deque<Class> classes_;
  std::deque<Method> methods_;
};

}  // namespace doppio::script
