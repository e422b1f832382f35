#include "engine/engine.hpp"

#include <algorithm>

namespace doppio {

std::string describe_shape(PartPlacement const& part) {
  auto const text = [](std::optional<int> count) {
    return count ? std::to_string(*count) : "automatic";
  };
  return "blocks " + text(part.blocks) + ", threads " + text(part.threads);
}

double usable_skin(State const& state, double preferred) {
  return std::min(state.list_settings->skin.value_or(preferred), state.box->unique_range());
}

std::optional<Fault> lowest_of_all(FaultLog const& own, Communicator const& ranks) {
  if (!ranks.any(own.lowest().has_value())) return std::nullopt;
  Bytes report;
  if (auto const& fault = own.lowest()) append(report, *fault);
  FaultLog all;
  for (Bytes const& bytes : ranks.all_gather(report)) {
    if (!bytes.empty()) all.report(ByteReader(bytes).read<Fault>());
  }
  return all.lowest();
}

}  // namespace doppio
