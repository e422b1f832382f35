#include "cuda/pair_tables.hpp"

#include "engine/giants.hpp"

#include <algorithm>
#include <vector>

namespace doppio::cuda {
namespace {

std::vector<int> present_classes(std::span<double const> counts) {
  std::vector<int> present;
  for (int type_class = 0; type_class < std::ssize(counts); ++type_class) {
    if (counts[type_class] > 0) present.push_back(type_class);
  }
  return present;
}

}  // namespace

void PairTables::update(State const& state, Roster const& roster, Precision precision,
                        gpu::Stream const& stream) {
  Particles const& known = roster.known();
  Revision const potentials = state.pair_table.revision() + state.transport.revision();
  if (potentials_at_ != potentials) {
    matrix_ = PairMatrix(*state.pair_table, *state.transport);
    arena_.clear();
    static_cast<PairLookup&>(view_) = PairLookup::place(matrix_, arena_);
    has_friction_ = matrix_.has<Dpd>();
    has_ellipsoids_ = matrix_.has<GayBerne>();
    potentials_at_ = potentials;
  }

  Revision const types =
      potentials + known.revision(column::id.id) + known.revision(column::type.id);
  if (types_at_ == types && precision_ == precision) return;
  types_at_.reset();
  precision_ = precision;
  auto const counts = roster.count_classes(matrix_);
  auto const present = present_classes(counts);
  auto const is_giant = choose_giants(matrix_, counts);
  list_giants(known, is_giant, stream);
  find_ranges(present, is_giant, stream);
  view_.in_float = {};
  view_.in_double = {};
  if (precision == Precision::mixed) {
    choose_form(present, view_.in_float, float_table_, stream);
    view_.linked_step = linked_.update(matrix_, present, view_.in_float.linked);
  } else {
    choose_form(present, view_.in_double, double_table_, stream);
    view_.linked_step = linked_.update(matrix_, present, view_.in_double.linked);
  }
  types_at_ = types;
}

void PairTables::list_giants(Particles const& known, std::vector<bool> const& is_giant,
                             gpu::Stream const& stream) {
  auto const type = known.read(column::type);
  std::vector<Index> homes;
  for (Index home = 0; type && home < std::ssize(known); ++home) {
    if (is_giant[matrix_.class_of(type(home))]) homes.push_back(home);
  }
  std::ranges::sort(homes, {}, [id = known.read(column::id)](Index home) { return id(home); });
  giants_.assign(homes, stream);
  is_giant_.assign(std::vector<char>(is_giant.begin(), is_giant.end()), stream);
  view_.is_giant = is_giant_.data();
  view_.giants = giants_.data();
  view_.giant_count = static_cast<int>(homes.size());
}

void PairTables::find_ranges(std::span<int const> present, std::vector<bool> const& is_giant,
                             gpu::Stream const& stream) {
  std::vector<float> range_of_class(view_.classes);
  shortest_range_ = longest_range_ = usual_range_ = 0;
  view_.ranges_differ = false;
  for (int const a : present) {
    for (int const b : present) {
      double const range = matrix_(a, b).range;
      view_.ranges_differ |= range != matrix_(present.front(), present.front()).range;
      if (range == 0) continue;
      if (!is_giant[a] && !is_giant[b]) usual_range_ = std::max(usual_range_, range);
      if (!is_giant[b]) range_of_class[a] = std::max(range_of_class[a], static_cast<float>(range));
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
  bool is_uniform = true;
  bool is_general = false;
  bool shares_inner_end = true;
  std::vector<TwelveSixForce<Real>> terms(view_.classes * view_.classes);
  std::vector<typename CutoffRule<Real>::Case> cutoffs;
  for (int const a : present) {
    for (int const b : present) {
      auto const potential = matrix_(a, b).twelve_six();
      auto const& own = terms[a * view_.classes + b] =
          force_terms<Real>(potential.value_or(TwelveSix{.cutoff2 = -1}));
      is_general |= !potential;
      is_uniform &= own == terms[present.front() * (view_.classes + 1)];
      if (matrix_(a, b).range == 0) continue;  // no list has such a pair
      if (cutoffs.empty()) fused.uniform = own;
      shares_inner_end &= own.inner2 == fused.uniform.inner2;
      cutoffs.push_back({own.sigma2, own.cutoff2});
    }
  }
  if (is_general) {
    view_.form = present.size() == 1 && !matrix_.has<ExpressionPair>() ? PairForm::one_class
                                                                       : PairForm::general;
  } else if (is_uniform) {
    view_.form = PairForm::uniform;
    return;
  } else {
    view_.form = view_.classes <= Pairs::few_classes ? PairForm::few_classes : PairForm::twelve_six;
  }
  auto const rule = CutoffRule<Real>::for_all(cutoffs);
  fused.has_rule = rule && shares_inner_end;
  fused.rule = rule.value_or(CutoffRule<Real>());
  table.assign(terms, stream);
  fused.table = table.data();
}

}  // namespace doppio::cuda
