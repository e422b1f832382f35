#include "cuda/electrostatics/mesh_kernels.hpp"

#include "cuda/electrostatics/coulomb_sums.cuh"
#include "cuda/kernels/launch.cuh"

#include <array>
#include <type_traits>
#include <utility>

namespace doppio::cuda {
namespace {

/// A charge has a lane for each mesh point along z, so that a row of its stencil is one access.
constexpr __host__ __device__ int lanes_per_charge(int order) { return order <= 4 ? 4 : 8; }

template <class Real, int count> struct alignas(count * sizeof(Real)) Tuple {
  Real values[count];
};

/// One lane of a kernel that has `lanes_per_charge` for each charge.
struct ChargeLane {
  __device__ ChargeLane(MeshCharges const& charges, int order)
      : i(thread_index() / lanes_per_charge(order)),
        lane(thread_index() % lanes_per_charge(order)) {
    wait_for_previous_kernel();
    Control const* const control = charges.control;
    is_owned = i < charges.count && (control == nullptr || charges.now <= control->last_step) &&
               (charges.role == nullptr || charges.role[i] != Role::ghost);
    if (!is_owned) return;
    charge = charges.charge[i];
    position = charges.position[control == nullptr ? 0 : control->side(charges.now)].vector(i);
  }

  Index i;
  int lane;
  bool is_owned;
  double charge = 0;
  Vec3d position;
};

/// Calls `visit(point, weight)` for the lane's part of the stencil.
template <class Real, int order, class Visit>
__device__ __forceinline__ void for_each_near(MeshGeometry const& mesh, Vec3d const& position,
                                              int lane, Real amount, Visit visit) {
  int first[3];
  Real weights[3][order];
#pragma unroll
  for (int axis = 0; axis < 3; ++axis) {
    Stencil const stencil = mesh.stencil(position[axis], axis);
    first[axis] = wrapped(stencil.first, mesh.size[axis]);
    spline_weights(order, static_cast<Real>(stencil.fraction), weights[axis]);
  }
  auto const index = [&](int axis, int k) {
    return first[axis] + k - (first[axis] + k >= mesh.size[axis] ? mesh.size[axis] : 0);
  };
  Real along_z = 0;
#pragma unroll
  for (int z = 0; z < order; ++z) along_z = z == lane ? amount * weights[2][z] : along_z;
#pragma unroll
  for (int x = 0; x < order; ++x) {
    int const plane = index(0, x) * mesh.size.y * mesh.size.z + index(2, lane);
#pragma unroll
    for (int y = 0; y < order; ++y) {
      visit(plane + index(1, y) * mesh.size.z, along_z * weights[0][x] * weights[1][y]);
    }
  }
}

template <class Real, int order>
__global__ void spread(__grid_constant__ MeshView const mesh,
                       __grid_constant__ MeshCharges const charges, Sources sources) {
  ChargeLane const own(charges, order);
  if (own.charge == 0 || own.lane >= order) return;
  double heights[3] = {own.position.z};
  double amounts[3] = {1};
  int count = sources == Sources::images ? 0 : 1;
  if (mesh.ewald.has_images() && sources != Sources::charges) {
    mesh.ewald.slab.for_each_near_image(mesh.ewald.height_of(own.position.z),
                                        [&](double z, double contrast) {
                                          heights[count] = z;
                                          amounts[count++] = contrast;
                                        });
  }
#pragma unroll 1
  for (int k = 0; k < count; ++k) {
    for_each_near<Real, order>(
        mesh.ewald.mesh, {own.position.x, own.position.y, heights[k]}, own.lane,
        static_cast<Real>(amounts[k] * own.charge * mesh.counts_per_charge),
        [&](int point, Real share) { atomicAdd(mesh.counts + point, llrint(share)); });
  }
}

template <class Real>
__global__ void take_counts(__grid_constant__ MeshView const mesh, int points) {
  wait_for_previous_kernel();
  for_each_in_grid(points, [&](int k) {
    auto const counts = static_cast<long long>(mesh.counts[k]);
    static_cast<Real*>(mesh.values)[k] = static_cast<Real>(counts * (1 / mesh.counts_per_charge));
    mesh.counts[k] = 0;
  });
}

template <class Real>
__global__ void solve(__grid_constant__ MeshView const mesh, bool wants_sums) {
  using Complex = Tuple<Real, 2>;
  wait_for_previous_kernel();
  Vec3i const size = mesh.ewald.mesh.size;
  int const modes_z = size.z / 2 + 1;
  int const modes = size.x * size.y * modes_z;
  CoulombSums sums;
  for_each_in_grid(modes, [&](int k) {
    AxisMode const x = mesh.modes[k / modes_z / size.y];
    AxisMode const y = mesh.modes[size.x + k / modes_z % size.y];
    AxisMode const z = mesh.modes[size.x + size.y + k % modes_z];
    Complex const charge = static_cast<Complex const*>(mesh.spectrum)[k];
    double const real = charge.values[0];
    double const imaginary = charge.values[1];
    if (wants_sums) mesh.ewald.add_mode(x, y, z, real * real + imaginary * imaginary, sums);
    Vec3d const factors = Ewald::influence(x, y, z) * Vec3d{x.slope, y.slope, z.slope};
    for (int axis = 0; axis < 3; ++axis) {
      static_cast<Complex*>(mesh.spectra)[axis * modes + k] = {
          static_cast<Real>(factors[axis] * imaginary), static_cast<Real>(-factors[axis] * real)};
    }
  });
  if (wants_sums) put(mesh.sums, sums);
}

template <class Real>
__global__ void interleave(__grid_constant__ MeshView const mesh, int points) {
  wait_for_previous_kernel();
  auto const* const values = static_cast<Real const*>(mesh.values);
  for_each_in_grid(points, [&](int k) {
    static_cast<Tuple<Real, 4>*>(mesh.field)[k] = {values[k], values[points + k],
                                                   values[2 * points + k], 0};
  });
}

template <class Real, int order>
__global__ void interpolate(__grid_constant__ MeshView const mesh,
                            __grid_constant__ MeshCharges const charges, bool adds) {
  ChargeLane const own(charges, order);
  bool const writes = own.is_owned && own.lane < 3;
  double const before = writes && adds ? charges.force(own.i, own.lane) : 0;
  Vec3<Real> sum;
  if (own.charge != 0 && own.lane < order) {
    for_each_near<Real, order>(
        mesh.ewald.mesh, own.position, own.lane, static_cast<Real>(own.charge),
        [&](int point, Real share) {
          auto const field = static_cast<Tuple<Real, 4> const*>(mesh.field)[point];
          sum += share * Vec3<Real>{field.values[0], field.values[1], field.values[2]};
        });
  }
#pragma unroll
  for (int axis = 0; axis < 3; ++axis) {
    for (int distance = 1; distance < lanes_per_charge(order); distance *= 2) {
      sum[axis] += __shfl_xor_sync(whole_warp, sum[axis], distance);
    }
  }
  if (writes) charges.force(own.i, own.lane) = before + sum[own.lane];
}

template <class Real, int... below> auto kernels_by_order(std::integer_sequence<int, below...>) {
  return std::array{std::pair{&spread<Real, below + 1>, &interpolate<Real, below + 1>}...};
}

auto kernels_for(MeshView const& mesh) {
  constexpr std::make_integer_sequence<int, MeshGeometry::highest_order> orders;
  return (mesh.precision == Precision::mixed
              ? kernels_by_order<float>(orders)
              : kernels_by_order<double>(orders))[mesh.ewald.mesh.order - 1];
}

LaunchShape for_lanes_of(MeshView const& mesh, MeshCharges const& charges) {
  return {blocks_for(static_cast<std::size_t>(charges.count) *
                     lanes_per_charge(mesh.ewald.mesh.order))};
}

template <class Kernel>
void launch_on_points(Launcher const& launcher, Kernel* in_float, Kernel* in_double,
                      MeshView const& mesh) {
  auto* const kernel = mesh.precision == Precision::mixed ? in_float : in_double;
  auto const points = static_cast<int>(mesh.ewald.mesh.points());
  launch(launcher, shape_for(kernel, launcher.placement.electrostatics, points), kernel, mesh,
         points);
}

}  // namespace

void launch_spreading(Launcher const& launcher, MeshView const& mesh, MeshCharges const& charges,
                      Sources sources) {
  launch(launcher, for_lanes_of(mesh, charges), kernels_for(mesh).first, mesh, charges, sources);
  launch_on_points(launcher, take_counts<float>, take_counts<double>, mesh);
}

void launch_solution(Launcher const& launcher, MeshView const& mesh, bool wants_sums) {
  launch(launcher, {blocks_for(threads_on_modes)},
         mesh.precision == Precision::mixed ? solve<float> : solve<double>, mesh, wants_sums);
}

void launch_interleaving(Launcher const& launcher, MeshView const& mesh) {
  launch_on_points(launcher, interleave<float>, interleave<double>, mesh);
}

void launch_interpolation(Launcher const& launcher, MeshView const& mesh,
                          MeshCharges const& charges, bool adds) {
  launch(launcher, for_lanes_of(mesh, charges), kernels_for(mesh).second, mesh, charges, adds);
}

CoulombSums fetch_coulomb_sums(WarpSums const& sums, Index threads) {
  auto const found = sums.fetch(0, CoulombSums::size, threads);
  return {found[3], {found[0], found[1], found[2]}, {found[4], found[5], found[6]}};
}

}  // namespace doppio::cuda
