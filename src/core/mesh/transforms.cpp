#include "mesh/transforms.hpp"

#include "base/error.hpp"

#include <fftw3-mpi.h>
#include <boost/mpi/communicator.hpp>
#include <boost/mpi/environment.hpp>

#include <algorithm>
#include <mutex>

namespace doppio {
namespace {

/// Of all of FFTW only the execution of a plan is safe on several threads.
std::mutex& planner() {
  static std::mutex mutex;
  return mutex;
}

/// Measuring would make the bits depend on the load of the machine.
constexpr unsigned rigour = FFTW_ESTIMATE;

}  // namespace

void Transforms::Release::operator()(std::complex<double>* memory) const { fftw_free(memory); }

void Transforms::Release::operator()(fftw_plan_s* plan) const {
  if (needs_mpi && boost::mpi::environment::finalized()) return;
  std::scoped_lock const lock(planner());
  fftw_destroy_plan(plan);
}

Transforms::Transforms(Vec3i const& size, Communicator const& ranks)
    : size_(size), is_transposed_(ranks.size() > 1), planes_(size.x), outers_(size.x) {
  auto count = static_cast<std::ptrdiff_t>(size.x) * size.y * modes_z();
  if (is_transposed_) {
    std::scoped_lock const lock(planner());
    fftw_mpi_init();
    std::ptrdiff_t planes = 0;
    std::ptrdiff_t first_plane = 0;
    std::ptrdiff_t outers = 0;
    std::ptrdiff_t first_outer = 0;
    count = fftw_mpi_local_size_3d_transposed(size.x, size.y, modes_z(), ranks.mpi(), &planes,
                                              &first_plane, &outers, &first_outer);
    planes_ = static_cast<int>(planes);
    first_plane_ = static_cast<int>(first_plane);
    outers_ = static_cast<int>(outers);
    first_outer_ = static_cast<int>(first_outer);
  }
  ranks.fail_together([&] {
    for (auto* const array : {&values_, &spectrum_}) {
      array->reset(reinterpret_cast<std::complex<double>*>(fftw_alloc_complex(count + 1)));
      if (!*array) fail(ErrorKind::out_of_memory, "there is no memory for the mesh");
    }
  });

  auto* const real = reinterpret_cast<double*>(values());
  auto* const complex = reinterpret_cast<fftw_complex*>(values());
  auto const plan = [&](auto make) {
    std::scoped_lock const lock(planner());
    return std::unique_ptr<fftw_plan_s, Release>(make(), Release{is_transposed_});
  };
  forward_ = plan([&] {
    return is_transposed_ ? fftw_mpi_plan_dft_r2c_3d(size.x, size.y, size.z, real, complex,
                                                     ranks.mpi(), rigour | FFTW_MPI_TRANSPOSED_OUT)
                          : fftw_plan_dft_r2c_3d(size.x, size.y, size.z, real, complex, rigour);
  });
  backward_ = plan([&] {
    return is_transposed_ ? fftw_mpi_plan_dft_c2r_3d(size.x, size.y, size.z, complex, real,
                                                     ranks.mpi(), rigour | FFTW_MPI_TRANSPOSED_IN)
                          : fftw_plan_dft_c2r_3d(size.x, size.y, size.z, complex, real, rigour);
  });
  if (ranks.any(!forward_ || !backward_)) fail(ErrorKind::internal, "FFTW has found no plan");
}

void Transforms::clear() const {
  std::fill_n(values(), static_cast<std::size_t>(planes_) * size_.y * modes_z(), 0);
}

void Transforms::forward() const {
  fftw_execute(forward_.get());
  std::size_t const rows = static_cast<std::size_t>(outers_) * (is_transposed_ ? size_.x : size_.y);
  std::copy_n(values(), rows * modes_z(), spectrum());
}

void Transforms::backward() const { fftw_execute(backward_.get()); }

}  // namespace doppio
