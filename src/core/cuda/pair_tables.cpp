#include "cuda/pair_tables.hpp"

#include <algorithm>
#include <vector>

namespace doppio::cuda {
namespace {

std::vector<int> present_classes(Particles const& particles, PairMatrix const& matrix) {
  std::vector<bool> is_present(matrix.classes() + 1);
  auto const types = particles.read(column::type);
  for (std::size_t i = 0; i < particles.size(); ++i) {
    is_present[matrix.class_of(types.value_or(i, 0))] = true;
  }
  std::vector<int> present;
  for (int type_class = 0; type_class <= matrix.classes(); ++type_class) {
    if (is_present[type_class]) present.push_back(type_class);
  }
  return present;
}

template <class Real> TwelveSixForce<Real> force_terms(TwelveSix const& potential) {
  return {.sigma2 = static_cast<Real>(potential.sigma2),
          .stiffness = static_cast<Real>(potential.stiffness()),
          .inner2 = static_cast<Real>(potential.inner2),
          .cutoff2 = static_cast<Real>(potential.cutoff2)};
}

}  // namespace

void PairTables::update(Tracked<PairTable> const& table, Particles const& everyone,
                        Precision precision, gpu::Stream const& stream) {
  Revision const potentials = table.revision();
  if (potentials_at_ != potentials) {
    matrix_ = PairMatrix(*table);
    upload_potentials(stream);
    potentials_at_ = potentials;
  }

  Revision const types =
      potentials + everyone.revision(column::id.id) + everyone.revision(column::type.id);
  if (types_at_ == types) return;
  auto const present = present_classes(everyone, matrix_);
  find_ranges(present, stream);
  if (precision == Precision::mixed) {
    choose_form(present, view_.in_float, float_table_, stream);
  } else {
    choose_form(present, view_.in_double, double_table_, stream);
  }
  types_at_ = types;
}

void PairTables::upload_potentials(gpu::Stream const& stream) {
  int const classes = matrix_.classes();
  std::vector<int> class_of_type(classes == 0 ? 0 : matrix_.type_of(classes - 1) + 1);
  for (int type = 0; type < std::ssize(class_of_type); ++type) {
    class_of_type[type] = matrix_.class_of(type);
  }

  int const side = classes + 1;
  std::vector<PairEntry> entries(side * side);
  std::vector<AnyPairPotential> potentials;
  for (int a = 0; a < classes; ++a) {
    for (int b = a; b < classes; ++b) {
      PairMatrix::Entry const& entry = matrix_(a, b);
      entries[a * side + b] =
          entries[b * side + a] = {.range = entry.range,
                                   .first = static_cast<int>(potentials.size()),
                                   .count = static_cast<int>(entry.potentials.size())};
      for (PairPotential const& potential : entry.potentials) potentials.emplace_back(potential);
    }
  }

  class_of_type_.assign(class_of_type, stream);
  entries_.assign(entries, stream);
  potentials_.assign(potentials, stream);
  view_.classes = side;
  view_.types = static_cast<int>(class_of_type.size());
  view_.class_of_type = class_of_type_.data();
  view_.entries = entries_.data();
  view_.potentials = potentials_.data();
}

void PairTables::find_ranges(std::span<int const> present, gpu::Stream const& stream) {
  std::vector<float> range_of_class(view_.classes);
  shortest_range_ = longest_range_ = 0;
  view_.ranges_differ = false;
  for (int const a : present) {
    for (int const b : present) {
      double const range = matrix_(a, b).range;
      view_.ranges_differ |= range != matrix_(present.front(), present.front()).range;
      if (range == 0) continue;
      range_of_class[a] = std::max(range_of_class[a], static_cast<float>(range));
      shortest_range_ = shortest_range_ == 0 ? range : std::min(shortest_range_, range);
      longest_range_ = std::max(longest_range_, range);
    }
  }
  range_of_class_.assign(range_of_class, stream);
  view_.range_of_class = range_of_class_.data();
}

template <class Real>
void PairTables::choose_form(std::span<int const> present, Pairs::Fused<Real>& fused,
                             gpu::Buffer<TwelveSixForce<Real>>& table, gpu::Stream const& stream) {
  fused = {};
  view_.form = PairForm::uniform;
  std::vector<TwelveSixForce<Real>> terms(view_.classes * view_.classes);
  for (int const a : present) {
    for (int const b : present) {
      auto const potential = matrix_(a, b).twelve_six();
      if (!potential) {
        view_.form = PairForm::general;
        return;
      }
      auto const& own = terms[a * view_.classes + b] = force_terms<Real>(*potential);
      if (a == present.front() && b == a) fused.uniform = own;
      if (own != fused.uniform) view_.form = PairForm::twelve_six;
    }
  }
  if (view_.form == PairForm::uniform) return;
  table.assign(terms, stream);
  fused.table = table.data();
}

}  // namespace doppio::cuda
