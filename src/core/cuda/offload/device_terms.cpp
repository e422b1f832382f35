#include "cuda/offload/device_terms.hpp"

#include "cuda/device_arena.hpp"
#include "cuda/offload/kernel.hpp"
#include "engine/bonded_terms.hpp"
#include "gpu/buffer.hpp"

#include <algorithm>
#include <functional>
#include <vector>

namespace doppio::cuda {
namespace {

/// The rows of one kind, on both sides. Each kind is a launch of its own, since it has a shape.
struct KindOnDevice {
  Part part;
  PartPlacement shape;
  BondedTerms terms;
  gpu::Buffer<Index> row_starts{};
  gpu::Buffer<BondedEntry> entries{};
};

/// In each step the positions go up and the forces come down. The arithmetic is double in every
/// math mode, since it runs in the shadow of the host's pair loop.
class DeviceTerms final : public BondedOffload {
 public:
  DeviceTerms(Placement const& placement, gpu::Stream const& stream)
      : stream_(stream), chosen_(placement.bonded_on_device()), arena_(stream) {
    for (BondedKind const kind : {BondedKind::bond, BondedKind::angle, BondedKind::dihedral}) {
      if (!chosen_.contains(kind)) continue;
      kinds_.push_back(
          {part_of(kind), placement[part_of(kind)], BondedTerms(BondedKinds::only(kind))});
    }
  }

  BondedKinds kinds() const override { return chosen_; }

  std::vector<DevicePart> parts() const override {
    std::vector<DevicePart> described;
    described.reserve(kinds_.size());
    for (KindOnDevice const& kind : kinds_) {
      described.push_back({kind.part, Precision::fp64,
                           "beside the host's pair loop; " + describe_shape(kind.shape),
                           "all positions and forces, once for all bonded kinds"});
    }
    return described;
  }

  void build(State const& state, Particles const& partners) override {
    for (KindOnDevice& kind : kinds_) kind.terms.build(state, partners);
    has_work_ = std::ranges::any_of(
        kinds_, [](KindOnDevice const& kind) { return !kind.terms.rows().empty(); });
    if (has_work_) upload_tables(state, partners);
  }

  void start(State const& state, Particles const& partners) override {
    if (!has_work_) return;
    upload_positions(state.particles, partners);
    force_.assign_zeros(host_force_.size(), stream_);
    std::fill_n(host_faults_.data(), kinds_.size(), FaultCode());
    copy(faults_, host_faults_);
    for (std::size_t k = 0; k < kinds_.size(); ++k) {
      if (kinds_[k].terms.rows().empty()) continue;
      launch_offloaded_terms(view(k, state), kinds_[k].shape, stream_);
    }
    copy(host_force_, force_);
    copy(host_faults_, faults_);
  }

  void finish(State& state, Particles const& partners, FaultLog& faults) override {
    for (KindOnDevice const& kind : kinds_) {
      if (auto const& fault = kind.terms.rows().standing_fault()) faults.report(*fault);
    }
    if (!has_work_) return;
    stream_.wait();
    add_forces(state.particles);
    for (std::size_t k = 0; k < kinds_.size(); ++k) {
      FaultCode const code = host_faults_.data()[k];
      if (!code) continue;
      Index const holder = state.particles.find(code.particle());
      BondedEntry const& entry = kinds_[k].terms.rows().row(holder)[code.place()];
      faults.report(BondedTerms::fault(code.kind(), entry, holder, state, partners));
    }
  }

  /// On the host, which has the positions and the rows.
  void measure(State const& state, Particles const& partners, Measurement& measurement,
               FaultLog& faults) override {
    for (KindOnDevice const& kind : kinds_) {
      kind.terms.measure(state, partners, measurement, faults);
    }
  }

 private:
  template <class T> void copy(gpu::Buffer<T>& to, gpu::Buffer<T> const& from) const {
    stream_.copy(to.data(), from.data(), from.size() * sizeof(T));
  }

  void upload_tables(State const& state, Particles const& partners) {
    for (KindOnDevice& kind : kinds_) {
      if (kind.terms.rows().empty()) continue;
      kind.row_starts.assign(kind.terms.rows().row_starts(), stream_);
      kind.entries.assign(kind.terms.rows().entries(), stream_);
    }
    if (potentials_at_ != state.bond_table.revision()) {
      arena_.clear();
      potentials_ = arena_.keep_potentials(*state.bond_table);
      potentials_at_ = state.bond_table.revision();
    }

    std::size_t const owned = state.particles.size();
    id_.assign({state.particles.read(column::id).data, owned}, stream_);
    host_position_.resize(3 * (owned + partners.size()));
    position_.resize(host_position_.size());
    host_force_.resize(3 * owned);
    force_.resize(host_force_.size());
    host_faults_.resize(kinds_.size());
    faults_.resize(kinds_.size());
  }

  void upload_positions(Particles const& owned, Particles const& partners) {
    double* next = host_position_.data();
    for (int axis = 0; axis < 3; ++axis) {
      for (Particles const* part : {&owned, &partners}) {
        next = std::copy_n(part->read(column::position).component(axis), part->size(), next);
      }
    }
    copy(position_, host_position_);
  }

  OffloadedTerms view(std::size_t k, State const& state) const {
    return {.owned = static_cast<Index>(state.particles.size()),
            .box = *state.box,
            .position = {position_.data(), position_.size() / 3},
            .force = {force_.data(), force_.size() / 3},
            .id = id_.data(),
            .row_starts = kinds_[k].row_starts.data(),
            .entries = kinds_[k].entries.data(),
            .potentials = potentials_,
            .fault = faults_.data() + k};
  }

  void add_forces(Particles& owned) const {
    auto const total = owned.write(column::force);
    ColumnView<double const> const share{host_force_.data(), owned.size()};
    for (int axis = 0; axis < 3; ++axis) {
      std::transform(share.component(axis), share.component(axis) + owned.size(),
                     total.component(axis), total.component(axis), std::plus());
    }
  }

  gpu::Stream const& stream_;
  BondedKinds chosen_;
  std::vector<KindOnDevice> kinds_;
  bool has_work_ = false;

  DeviceArena arena_;
  AnyBondedPotential const* potentials_ = nullptr;
  std::optional<Revision> potentials_at_;
  gpu::Buffer<ParticleId> id_;
  gpu::Buffer<double> position_, force_;
  gpu::Buffer<FaultCode> faults_;  ///< one for each of `kinds_`
  gpu::Buffer<double> host_position_{gpu::Memory::pinned}, host_force_{gpu::Memory::pinned};
  gpu::Buffer<FaultCode> host_faults_{gpu::Memory::pinned};
};

}  // namespace

std::unique_ptr<BondedOffload> make_bonded_offload(Placement const& placement,
                                                   gpu::Stream const& stream) {
  return std::make_unique<DeviceTerms>(placement, stream);
}

}  // namespace doppio::cuda
