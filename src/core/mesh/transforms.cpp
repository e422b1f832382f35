#include "mesh/transforms.hpp"

#include "base/error.hpp"

#include <fftw3.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <vector>

namespace doppio {
namespace {

/// Of all of FFTW only the execution of a plan is safe on several threads.
std::mutex& planner() {
  static std::mutex mutex;
  return mutex;
}

/// Measuring would make the bits depend on the load of the machine.
constexpr unsigned rigour = FFTW_ESTIMATE;

template <class Make> fftw_plan planned(Make make) {
  std::scoped_lock const lock(planner());
  fftw_plan plan = make();
  if (plan == nullptr) fail(ErrorKind::internal, "FFTW has found no plan");
  return plan;
}

double* as_real(std::complex<double>* values) { return reinterpret_cast<double*>(values); }
fftw_complex* as_fftw(std::complex<double>* values) {
  return reinterpret_cast<fftw_complex*>(values);
}

template <class Plan> void execute(Plan const& plan) {
  if (plan) fftw_execute(plan.get());
}

}  // namespace

void Transforms::Release::operator()(std::complex<double>* memory) const { fftw_free(memory); }

void Transforms::Release::operator()(fftw_plan_s* plan) const {
  std::scoped_lock const lock(planner());
  fftw_destroy_plan(plan);
}

Transforms::Share Transforms::share_of(int rank, int axis) const {
  auto const start = [&](std::int64_t of) {
    return static_cast<int>(of * size_[axis] / ranks_.size());
  };
  return {start(rank), start(rank + 1) - start(rank)};
}

Transforms::Transforms(Vec3i const& size, Communicator const& ranks)
    : size_(size),
      ranks_(ranks),
      own_x_(share_of(ranks.rank(), 0)),
      own_y_(share_of(ranks.rank(), 1)) {
  ranks.fail_together([&] {
    std::size_t const rows = std::max(static_cast<std::size_t>(own_x_.count) * size.y,
                                      static_cast<std::size_t>(own_y_.count) * size.x);
    for (auto* const array : {&values_, &spectrum_, &blocks_}) {
      if (array == &blocks_ && ranks.size() == 1) continue;
      array->reset(
          reinterpret_cast<std::complex<double>*>(fftw_alloc_complex(rows * modes_z() + 1)));
      if (!*array) fail(ErrorKind::out_of_memory, "there is no memory for the mesh");
    }
    if (ranks.size() > 1) {
      plan_in_slabs();
      return;
    }
    forward_.reset(planned([&] {
      return fftw_plan_dft_r2c_3d(size.x, size.y, size.z, as_real(values()), as_fftw(values()),
                                  rigour);
    }));
    backward_.reset(planned([&] {
      return fftw_plan_dft_c2r_3d(size.x, size.y, size.z, as_fftw(values()), as_real(values()),
                                  rigour);
    }));
  });
}

// FFTW's own transforms for MPI would not serve ranks that are threads.
void Transforms::plan_in_slabs() {
  std::array const plane{size_.y, size_.z};
  std::array const of_reals{size_.y, 2 * modes_z()};
  std::array const of_modes{size_.y, modes_z()};
  int const modes = size_.y * modes_z();
  if (own_x_.count > 0) {
    forward_.reset(planned([&] {
      return fftw_plan_many_dft_r2c(2, plane.data(), own_x_.count, as_real(values()),
                                    of_reals.data(), 1, 2 * modes, as_fftw(values()),
                                    of_modes.data(), 1, modes, rigour);
    }));
    backward_.reset(planned([&] {
      return fftw_plan_many_dft_c2r(2, plane.data(), own_x_.count, as_fftw(values()),
                                    of_modes.data(), 1, modes, as_real(values()), of_reals.data(),
                                    1, 2 * modes, rigour);
    }));
  }
  int const lines = own_y_.count * modes_z();
  if (lines == 0) return;
  auto const along_x = [&](std::complex<double>* array, int sign) {
    return planned([&] {
      return fftw_plan_many_dft(1, &size_.x, lines, as_fftw(array), nullptr, lines, 1,
                                as_fftw(array), nullptr, lines, 1, sign, rigour);
    });
  };
  forward_along_x_.reset(along_x(spectrum(), FFTW_FORWARD));
  backward_along_x_.reset(along_x(values(), FFTW_BACKWARD));
}

void Transforms::clear() const {
  std::fill_n(values(), static_cast<std::size_t>(planes()) * size_.y * modes_z(), 0);
}

void Transforms::cut_planes(Direction direction) const {
  std::complex<double>* block = blocks_.get();
  for (int rank = 0; rank < ranks_.size(); ++rank) {
    Share const rows = share_of(rank, 1);
    std::size_t const count = static_cast<std::size_t>(rows.count) * modes_z();
    for (std::size_t plane = 0; plane < static_cast<std::size_t>(planes());
         ++plane, block += count) {
      std::complex<double>* const part = values() + (plane * size_.y + rows.first) * modes_z();
      direction == Direction::forward ? std::copy_n(part, count, block)
                                      : std::copy_n(block, count, part);
    }
  }
}

void Transforms::transpose(Direction direction, std::complex<double>* modes) const {
  std::vector<Communicator::Transfer<double const>> sends;
  std::vector<Communicator::Transfer<double>> receives;
  auto const rows_of = [&](std::complex<double>* array, Share const& share, std::size_t each) {
    std::size_t const length = 2 * each * modes_z();
    return std::span(as_real(array) + share.first * length, share.count * length);
  };
  for (int rank = 0; rank < ranks_.size(); ++rank) {
    auto const block = rows_of(blocks_.get(), share_of(rank, 1), own_x_.count);
    auto const part = rows_of(modes, share_of(rank, 0), own_y_.count);
    sends.push_back({rank, direction == Direction::forward ? block : part});
    receives.push_back({rank, direction == Direction::forward ? part : block});
  }
  ranks_.exchange(sends, receives);
}

void Transforms::forward() const {
  execute(forward_);
  if (ranks_.size() == 1) {
    std::copy_n(values(), static_cast<std::size_t>(size_.x) * size_.y * modes_z(), spectrum());
    return;
  }
  cut_planes(Direction::forward);
  transpose(Direction::forward, spectrum());
  execute(forward_along_x_);
}

void Transforms::backward() const {
  if (ranks_.size() > 1) {
    execute(backward_along_x_);
    transpose(Direction::backward, values());
    cut_planes(Direction::backward);
  }
  execute(backward_);
}

}  // namespace doppio
