#include "reactions/long_range.hpp"

#include <numeric>

namespace doppio {

LongRange::LongRange(Ewald const& ewald)
    : ewald_(ewald), mesh_(ewald), modes_(ewald.slab_modes()) {}

void LongRange::add_to_series(Vec3d const& place, double charge, Sums& sums) const {
  std::size_t first = 0;
  for (SlabMode const& mode : modes_) {
    Phases const at{std::cos(mode.kx * place.x), std::sin(mode.kx * place.x),
                    std::cos(mode.ky * place.y), std::sin(mode.ky * place.y)};
    ewald_.slab.add_source(mode, at, place.z, charge, &sums.sources[first]);
    // What `from_mode` multiplies those sums with.
    for (double const depth : {place.z, ewald_.slab.height - place.z}) {
      double const weight = charge * mode.weight * std::exp(-mode.k * depth) / 2;
      for (double const along_x : {at.cos_x, at.sin_x}) {
        for (double const along_y : {at.cos_y, at.sin_y})
          sums.receivers[first++] += weight * along_x * along_y;
      }
    }
  }
}

void LongRange::collect(std::span<Charge const> charges, Sums& sums) {
  sources_.clear();
  for (auto const& [folded, image, amount, presence] : charges) {
    double const charge = presence * amount;
    sums.totals.net += charge;
    sums.totals.squares += charge * amount;
    sources_.push_back({folded, charge, false});
    if (ewald_.has_moment()) sums.moment += charge * ewald_.share_of_moment(folded, image);
    if (!ewald_.has_slab) continue;
    Vec3d const place{folded.x, folded.y, ewald_.height_of(folded.z)};
    sums.powers_of_height += charge * Vec3d{1, place.z, place.z * place.z};
    add_to_series(place, charge, sums);
    ewald_.slab.for_each_near_image(place.z, [&](double z, double contrast) {
      sources_.push_back({{place.x, place.y, z}, contrast * charge, true});
    });
  }
}

double LongRange::energy_of(Sums const& sums) const {
  double const closed = ewald_.closed_terms(sums.totals, sums.moment).energy;
  if (!ewald_.has_slab) return closed;
  double const uniform = ewald_.prefactor * dot(sums.moment, sums.powers_of_height) / 2 -
                         ewald_.slab.plate_field * sums.powers_of_height.y;
  return std::inner_product(sums.sources.begin(), sums.sources.end(), sums.receivers.begin(),
                            closed + uniform);
}

void LongRange::reset(std::span<Charge const> charges) {
  std::vector<double> const zeros(SlabMode::sums * modes_.size());
  present_ = {.sources = zeros, .receivers = zeros};
  collect(charges, present_);
  mesh_.reset(sources_);
}

double LongRange::propose(std::span<Charge const> changes) {
  proposed_ = present_;
  collect(changes, proposed_);
  return mesh_.propose(sources_) + (energy_of(proposed_) - energy_of(present_));
}

void LongRange::accept() {
  std::swap(present_, proposed_);
  mesh_.accept();
}

}  // namespace doppio
