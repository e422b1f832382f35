#pragma once

#include "base/vector.hpp"
#include "parallel/communicator.hpp"

#include <complex>
#include <cstddef>
#include <cstdint>
#include <memory>

struct fftw_plan_s;

namespace doppio {

/// A real mesh and its Fourier transform, by FFTW. Each rank has some planes of constant x of the
/// mesh, and some of constant y of the spectrum; either may be none. Neither direction is
/// normalised.
class Transforms {
 public:
  /// Collective, as are the transforms.
  Transforms(Vec3i const& size, Communicator const& ranks);

  Vec3i const& size() const { return size_; }
  int first_plane() const { return own_x_.first; }
  int planes() const { return own_x_.count; }
  /// The values along z of one of this rank's planes.
  double* row(int plane, int y) const {
    return reinterpret_cast<double*>(values() +
                                     (static_cast<std::size_t>(plane) * size_.y + y) * modes_z());
  }
  void clear() const;

  /// From the rows to `spectrum()`.
  void forward() const;
  /// From `values()`, which has the layout of the spectrum, to the rows.
  void backward() const;

  std::complex<double>* spectrum() const { return spectrum_.get(); }
  std::complex<double>* values() const { return values_.get(); }
  /// The modes along z go up to half the size. The others are their conjugates.
  int modes_z() const { return size_.z / 2 + 1; }
  /// Calls `visit(x, y, start)` for each of this rank's rows of modes.
  template <class Visit> void for_each_row_of_modes(Visit visit) const {
    std::size_t start = 0;
    for (int x = 0; x < size_.x; ++x) {
      for (int y = own_y_.first; y < own_y_.first + own_y_.count; ++y) {
        visit(x, y, start);
        start += modes_z();
      }
    }
  }

 private:
  struct Release {
    void operator()(std::complex<double>* memory) const;
    void operator()(fftw_plan_s* plan) const;
  };
  using Plan = std::unique_ptr<fftw_plan_s, Release>;
  struct Share {
    int first, count;
  };
  enum class Direction : std::uint8_t { forward, backward };

  Share share_of(int rank, int axis) const;
  void plan_in_slabs();
  /// Between the planes in `values_` and the blocks for each rank in `blocks_`.
  void cut_planes(Direction direction) const;
  /// Between those and `modes`.
  void transpose(Direction direction, std::complex<double>* modes) const;

  Vec3i size_;
  Communicator ranks_;
  Share own_x_, own_y_;
  std::unique_ptr<std::complex<double>, Release> values_, spectrum_, blocks_;
  /// Of the whole mesh on one rank. On several, of the planes; and then along x.
  Plan forward_, backward_, forward_along_x_, backward_along_x_;
};

}  // namespace doppio
