#include "cuda/electrostatics/mesh_offload.hpp"

#include "cuda/electrostatics/device_mesh.hpp"

#include <algorithm>

namespace doppio::cuda {
namespace {

/// The charges go up and their forces come down, while the host works on its pairs.
class MeshOffload final : public MeshSolver {
 public:
  MeshOffload(State const& state, Communicator const& ranks, gpu::Context& context,
              Precision precision, Placement const& placement)
      : ranks_(ranks), launcher_(context), mesh_(state, ranks, context, launcher_, precision) {
    launcher_.placement = placement;
  }

  void start(Ewald const& ewald, MeshPoints const& charges, bool wants_sums) override {
    wants_sums_ = wants_sums;
    MeshCharges const uploaded = upload(charges);
    mesh_.find_field(ewald, uploaded, wants_sums);
    mesh_.apply_field(uploaded, /*adds=*/false);
    launcher_.stream.copy(on_host_.data(), forces_.data(), forces_.size() * sizeof(double));
  }

  CoulombSums finish(ColumnView<double> forces) override {
    launcher_.stream.wait();
    ColumnView<double const> const found{on_host_.data(), forces_.size() / 3};
    for (std::size_t i = 0; i < found.stride; ++i) forces.add(i, found.vector(i));
    return wants_sums_ ? mesh_.sums() : CoulombSums();
  }

  CoulombSums measure(Ewald const& ewald, MeshPoints const& charges, Sources sources) override {
    CoulombSums const sums = mesh_.measure(ewald, upload(charges), sources);
    launcher_.stream.wait();
    return sums;
  }

  std::optional<DevicePart> device_part() const override {
    return mesh_.part("the positions and forces of the charges");
  }

 private:
  MeshCharges upload(MeshPoints const& charges) {
    std::size_t const count = charges.count;
    ranks_.fail_together([&] {
      on_host_.resize(4 * count);
      charges_.resize(4 * count);
      forces_.resize(3 * count);
    });
    for (int k = 0; k < 4; ++k) {
      std::copy_n(k < 3 ? charges.position.component(k) : charges.amount, count,
                  on_host_.data() + k * count);
    }
    launcher_.stream.copy(charges_.data(), on_host_.data(), 4 * count * sizeof(double));
    return {.count = static_cast<Index>(count),
            .position = {{charges_.data(), count}},
            .charge = charges_.data() + 3 * count,
            .force = {forces_.data(), count}};
  }

  Communicator ranks_;
  Launcher launcher_;
  DeviceMesh mesh_;
  gpu::Buffer<double> on_host_{gpu::Memory::pinned}, charges_, forces_;
  bool wants_sums_ = false;
};

}  // namespace

std::unique_ptr<MeshSolver> make_mesh_offload(State const& state, Communicator const& ranks,
                                              gpu::Context& context, Precision precision,
                                              Placement const& placement) {
  std::unique_ptr<MeshSolver> made;
  ranks.fail_together(
      [&] { made = std::make_unique<MeshOffload>(state, ranks, context, precision, placement); });
  return made;
}

}  // namespace doppio::cuda
