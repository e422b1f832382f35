#include "analysis/chains.hpp"

#include "base/error.hpp"
#include "engine/body.hpp"
#include "parallel/messages.hpp"

#include <algorithm>

namespace doppio {
namespace {

struct Bead {
  std::int64_t number;  ///< from the first of all chains
  Vec3d position;
  double mass;
  bool is_site;
};

/// Each rank gets whole chains, in order.
std::vector<Bead> dealt_beads(State const& state, Communicator const& ranks, Chains const& chains) {
  Box const& box = *state.box;
  Bodies const bodies(state.particles);
  std::vector<std::vector<Bead>> by_rank(ranks.size());
  for (Index i = 0; i < std::ssize(state.particles); ++i) {
    Body const body = bodies[i];
    std::int64_t const number = body.id() - chains.first_id;
    if (number < 0 || number / chains.length >= chains.count) continue;
    by_rank[number / chains.length % ranks.size()].push_back(
        {number, box.shear.active ? body.position : body.unfolded(box), body.mass(),
         body.is_site()});
  }
  std::vector<Bead> beads = dealt(std::move(by_rank), ranks);
  std::ranges::sort(beads, {}, &Bead::number);
  return beads;
}

void check_complete(std::span<Bead const> beads, Chains const& chains, Communicator const& ranks) {
  std::size_t k = 0;
  for (std::int64_t chain = ranks.rank(); chain < chains.count; chain += ranks.size()) {
    for (std::int64_t number = chain * chains.length; number < (chain + 1) * chains.length;
         ++number, ++k) {
      if (k < beads.size() && beads[k].number == number) continue;
      fail(ErrorKind::invalid_state, "particle ", chains.first_id + number,
           " does not exist; a chain must have consecutive ids");
    }
  }
}

double radius_of_gyration(std::span<Bead const> chain, Chains const& chains) {
  Vec3d centre;
  double mass = 0;
  for (Bead const& bead : chain) {
    if (bead.is_site) {
      fail(ErrorKind::invalid_state, "particle ", chains.first_id + bead.number,
           " is virtual, and so the chain has no centre of mass");
    }
    centre += bead.mass * bead.position;
    mass += bead.mass;
  }
  double sum = 0;
  for (Bead const& bead : chain) sum += norm2(bead.position - (1 / mass) * centre);
  return std::sqrt(sum / static_cast<double>(chain.size()));
}

double hydrodynamic_radius(std::span<Bead const> chain) {
  double sum = 0;
  for (std::size_t i = 0; i < chain.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) sum += 1 / norm(chain[i].position - chain[j].position);
  }
  auto const count = static_cast<double>(chain.size());
  return count > 1 ? count * (count - 1) / 2 / sum : 0;
}

}  // namespace

std::array<double, 4> chain_sizes(State const& state, Communicator const& ranks,
                                  Chains const& chains, ChainSize size) {
  std::vector<Bead> beads = dealt_beads(state, ranks, chains);
  std::vector<double> sizes;
  ranks.fail_together([&] {
    check_complete(beads, chains, ranks);
    for (auto rest = std::span(beads); !rest.empty(); rest = rest.subspan(chains.length)) {
      auto const chain = rest.first(chains.length);
      for (std::size_t k = 1; state.box->shear.active && k < chain.size(); ++k) {
        Vec3d const before = chain[k - 1].position;
        chain[k].position = before + state.box->minimum_image(chain[k].position - before);
      }
      if (size == ChainSize::end_to_end) {
        sizes.push_back(norm(chain.back().position - chain.front().position));
      } else {
        sizes.push_back(size == ChainSize::gyration ? radius_of_gyration(chain, chains)
                                                    : hydrodynamic_radius(chain));
      }
    }
  });

  auto const means = [&](double centre, double centre_of_squares, int power) {
    std::array<double, 2> sums{};
    for (double const own : sizes) {
      sums[0] += std::pow(own - centre, power) / static_cast<double>(chains.count);
      sums[1] += std::pow(own * own - centre_of_squares, power) / static_cast<double>(chains.count);
    }
    ranks.sum(sums);
    return sums;
  };
  auto const mean = means(0, 0, 1);
  auto const variance = means(mean[0], mean[1], 2);
  return {mean[0], std::sqrt(variance[0]), mean[1], std::sqrt(variance[1])};
}

}  // namespace doppio
