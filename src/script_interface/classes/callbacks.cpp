#include "script_interface/classes/registry.hpp"
#include "script_interface/classes/system.hpp"
#include "script_interface/dispatch/callback_hook.hpp"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

namespace doppio::script {
namespace {

class Callbacks final : public SystemPart {
 public:
  using SystemPart::SystemPart;

  void add(std::string const& name, std::int64_t key, bool needs_host) const {
    std::vector<Callback> all = *state().callbacks;
    auto const known = std::ranges::find(all, name, &Callback::name);
    bool const was_vacant = known != all.end() && known->key == 0;
    (known == all.end() ? all.emplace_back() : *known) = {name, needs_host, key, &call_hook};
    simulation().set_callbacks(std::move(all), /*keeps_forces=*/was_vacant);
  }

  void remove(std::string const& name) const {
    std::vector<Callback> all = *state().callbacks;
    if (std::erase_if(all, [&](Callback const& one) { return one.name == name; }) == 0)
      fail(ErrorKind::invalid_value, "there is no callback '", name, "'");
    simulation().set_callbacks(std::move(all), /*keeps_forces=*/false);
  }

  List names() const {
    List all;
    for (Callback const& callback : *state().callbacks) all.emplace_back(callback.name);
    return all;
  }
};

}  // namespace

void add_callback_classes(Registry& registry) {
  using Self = Callbacks;
  Field const name{"name", "By which it is known."};
  part_class<Self>(registry, "Callbacks", "Functions of the script that give forces.")
      .method({"add",
               "Adds one, or replaces that of this name.",
               Dispatch::replicated,
               {name,
                {"key", "By which the binding finds the function.", non_negative},
                {"needs_host", "Whether it must get arrays in host memory."}}},
              &Self::add)
      .method({"remove", "Removes one.", Dispatch::replicated, {name}}, &Self::remove)
      .method({"members", "Their names, in the order in which they are called.", Dispatch::root},
              &Self::names)
      .state([](Self& self) { return list_or_none(self.names()); },
             [](Self& self, List const& names) {
               for (Value const& one : names)
                 self.add(admitted<std::string>(one, "a name"), 0, true);
             });
}

}  // namespace doppio::script
