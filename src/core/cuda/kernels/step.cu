#include "cuda/kernels/step.cuh"

namespace doppio::cuda {
namespace {

template <class Real, PairForm pair_form, BondForm bond_form, bool shears>
__global__ __launch_bounds__(most_threads<Real>,
                             1) void step(__grid_constant__ DeviceState const state, When when,
                                          Ending ending, Share share) {
  step_all<Real, pair_form, bond_form, shears>(state, when, ending, share);
}

__global__ void move(__grid_constant__ DeviceState const state, Step from) {
  wait_for_previous_kernel();
  if (thread_index() >= state.size || !state.domain.includes(Share::all, thread_index())) return;
  Index const i = thread_index();
  int const side = state.control->side(from);
  Mover mover(state, from, side, i);
  mover.move_on(state.columns.force.vector(mover.home()), state.lists.compact[side][i].w);
}

__global__ void start_graph(Control* control, Step step) {
  wait_for_previous_kernel();
  if (threadIdx.x == 0) control->graph_start = step;
}

template <class Real, bool shears = false> auto* step_kernel(PairForm pairs, BondForm bonds) {
  using enum PairForm;
  constexpr BondForm springs = BondForm::springs;
  constexpr BondForm any = BondForm::any;
  if constexpr (!shears) {
    if (bonds == springs && pairs == uniform) return step<Real, uniform, springs, shears>;
    if (bonds == springs && pairs == few_classes) return step<Real, few_classes, springs, shears>;
    if (pairs == one_class) return step<Real, one_class, any, shears>;
  }
  if (pairs == uniform) return step<Real, uniform, any, shears>;
  if (pairs == few_classes) return step<Real, few_classes, any, shears>;
  if (pairs == twelve_six) return step<Real, twelve_six, any, shears>;
  return step<Real, general, any, shears>;
}

}  // namespace

void launch_move(Launcher const& launcher, DeviceState const& state, Step from) {
  launch(launcher, {blocks_for(state.size)}, move, state, from);
}

void launch_step(Launcher const& launcher, DeviceState const& state, Precision precision, When when,
                 Ending ending, Share share) {
  launch_bending(launcher, state, when, share);
  PairForm const pairs = state.pairs.form;
  BondForm const bonds = state.bonds.form;
  auto* const in_double = state.box.shear.active ? step_kernel<double, true>(pairs, bonds)
                                                 : step_kernel<double>(pairs, bonds);
  auto* kernel = precision == Precision::mixed ? step_kernel<float>(pairs, bonds) : in_double;
  if (state.pairs.linked_step) kernel = reinterpret_cast<decltype(kernel)>(state.pairs.linked_step);
  launch(launcher, shape_for(kernel, launcher.placement.engine, state.size), kernel, state, when,
         ending, share);
}

void launch_graph_start(Launcher const& launcher, Control* control, Step step) {
  launch(launcher, {1}, start_graph, control, step);
}

}  // namespace doppio::cuda
