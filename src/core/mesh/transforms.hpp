#pragma once

#include "base/vector.hpp"
#include "parallel/communicator.hpp"

#include <complex>
#include <cstddef>
#include <memory>

struct fftw_plan_s;

namespace doppio {

/// A real mesh and its Fourier transform, by FFTW. Each rank has some planes of constant x of the
/// mesh, which may be none, and a part of the spectrum. Neither direction is normalised.
class Transforms {
 public:
  /// Collective, as are the transforms.
  Transforms(Vec3i const& size, Communicator const& ranks);

  Vec3i const& size() const { return size_; }
  int first_plane() const { return first_plane_; }
  int planes() const { return planes_; }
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
    for (int outer = first_outer_; outer < first_outer_ + outers_; ++outer) {
      for (int inner = 0; inner < (is_transposed_ ? size_.x : size_.y); ++inner) {
        is_transposed_ ? visit(inner, outer, start) : visit(outer, inner, start);
        start += modes_z();
      }
    }
  }

 private:
  struct Release {
    void operator()(std::complex<double>* memory) const;
    void operator()(fftw_plan_s* plan) const;
    bool needs_mpi;
  };

  Vec3i size_;
  bool is_transposed_;
  int first_plane_ = 0, planes_ = 0, first_outer_ = 0, outers_ = 0;
  std::unique_ptr<std::complex<double>, Release> values_, spectrum_;
  std::unique_ptr<fftw_plan_s, Release> forward_, backward_;
};

}  // namespace doppio
