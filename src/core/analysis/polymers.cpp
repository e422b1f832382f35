#include "analysis/polymers.hpp"

#include "base/error.hpp"
#include "base/random_stream.hpp"
#include "engine/surroundings.hpp"
#include "neighbors/point_cells.hpp"
#include "parallel/messages.hpp"

#include <algorithm>

namespace doppio {
namespace {

class Walker {
 public:
  Walker(WalkSettings const& settings, State const& state, std::vector<Vec3d> const& obstacles,
         Interrupt const& interrupt)
      : settings_(settings),
        box_(*state.box),
        around_(surroundings_.of(state)),
        interrupt_(interrupt),
        random_{settings.seed},
        cells_(box_, std::max(settings.min_distance, 1e-9 * box_.edges.x)) {
    for (Vec3d const& obstacle : obstacles) place(obstacle);
  }

  std::vector<Vec3d> walk() {
    // The given starts come first, so that no chain takes the place of a later one.
    for (std::size_t chain = 0; chain < settings_.starts.size(); ++chain) {
      if (!is_free(settings_.starts[chain], not_found)) {
        fail(ErrorKind::invalid_state, "start_positions[", chain,
             "] is too close to a particle, or within a constraint");
      }
      place(settings_.starts[chain]);
    }
    auto const first_start = static_cast<Index>(placed_.size() - settings_.starts.size());
    std::vector<Vec3d> all;
    all.reserve(static_cast<std::size_t>(settings_.chains) * settings_.beads);
    for (int chain = 0; chain < settings_.chains; ++chain) {
      if (!build(settings_.starts.empty() ? not_found : first_start + chain)) {
        fail(ErrorKind::invalid_state, "there is no room for chain ", chain,
             "; lower min_distance or the density, or raise max_tries");
      }
      for (Index const bead : chain_) all.push_back(placed_[bead]);
    }
    return all;
  }

 private:
  bool build(Index start) {
    draws_before_chain_ = draws_;
    longest_attempt_ = 0;
    for (int attempt = 0; attempt < settings_.max_tries && has_draws_left(); ++attempt) {
      chain_.clear();
      if (start != not_found) chain_.push_back(start);
      if (grow(chain_.size())) return true;
    }
    return false;
  }

  /// The three limits alone would allow the cube of max_tries, which takes minutes to fail. Only
  /// beads that have found room earn further draws, so a hopeless chain fails soon at any length.
  bool has_draws_left() const {
    double const tries = settings_.max_tries;
    return static_cast<double>(draws_ - draws_before_chain_) <
           tries * (5 * tries + static_cast<double>(longest_attempt_));
  }

  /// Takes all beads but the first `fixed` away again if it fails.
  bool grow(std::size_t fixed) {
    std::size_t longest = 0;
    std::size_t retreat = 0;
    for (int back_steps = 0; std::ssize(chain_) < settings_.beads;) {
      if (add_bead()) continue;
      // A dead end may be several beads deep.
      retreat = chain_.size() > longest ? 1 : retreat + 1;
      longest = std::max(longest, chain_.size());
      longest_attempt_ = std::max(longest_attempt_, longest);
      bool const gives_up =
          chain_.size() == fixed || ++back_steps >= settings_.max_tries || !has_draws_left();
      for (std::size_t k = 0; chain_.size() > fixed && (gives_up || k < retreat); ++k) {
        cells_.erase(chain_.back());
        chain_.pop_back();
        placed_.pop_back();
      }
      if (gives_up) return false;
    }
    return true;
  }

  bool add_bead() {
    blockers_.clear();
    if (chain_.size() >= 2 && settings_.min_distance > 0)
      blockers_.push_back(chain_[chain_.size() - 2]);
    for (int draw = 0; draw < settings_.max_tries; ++draw) {
      if (++draws_ % 65536 == 0 && interrupt_ && interrupt_()) {
        fail(ErrorKind::invalid_state, "the polymer builder was interrupted");
      }
      Vec3d const position = chain_.empty()
                                 ? times(random_.in_unit_cube(), box_.edges)
                                 : placed_[chain_.back()] + settings_.bond_length * direction();
      if (!is_free(position, chain_.empty() ? not_found : chain_.back())) continue;
      chain_.push_back(place(position));
      return true;
    }
    return false;
  }

  Vec3d direction() {
    if (!settings_.bond_angle || chain_.size() < 2) return random_.direction();
    Vec3d const link = placed_[chain_.back()] - placed_[chain_[chain_.size() - 2]];
    if (norm2(link) == 0) return random_.direction();
    Vec3d const ahead = unit(link);
    Vec3d const aside = Quaternion::turn(random_.angle() * ahead).to_lab(perpendicular(ahead));
    return std::sin(*settings_.bond_angle) * aside - std::cos(*settings_.bond_angle) * ahead;
  }

  /// The bond to `predecessor` may be just as long as the least distance, whatever the rounding.
  bool is_free(Vec3d const& position, Index predecessor) {
    auto const is_too_close = [&](Index other) {
      double const least = settings_.min_distance * (other == predecessor ? 1 - 1e-9 : 1);
      return norm2(box_.minimum_image(position - placed_[other])) < least * least;
    };
    if (std::ranges::any_of(blockers_, is_too_close)) return false;
    Vec3d const folded = box_.folded(position);
    for (int k = 0; settings_.respects_constraints && k < around_.surface_count; ++k) {
      if (around_.nearest(around_.surfaces[k], folded).distance <= 0) return false;
    }
    if (settings_.min_distance == 0) return true;
    bool has_room = true;
    cells_.for_each_near(folded, [&](Index other) {
      if (!is_too_close(other)) return;
      has_room = false;
      if (predecessor != not_found) blockers_.push_back(other);
    });
    return has_room;
  }

  Index place(Vec3d const& position) {
    auto const number = static_cast<Index>(placed_.size());
    placed_.push_back(position);
    if (settings_.min_distance > 0) cells_.insert(number, box_.folded(position));
    return number;
  }

  WalkSettings const& settings_;
  Box box_;
  HostSurroundings surroundings_;
  Surroundings const& around_;
  Interrupt const& interrupt_;
  RandomStream random_;
  PointCells cells_;
  std::vector<Vec3d> placed_;
  std::vector<Index> chain_;
  /// What was in the way of the earlier draws for this bead: asking these is faster than the cells.
  std::vector<Index> blockers_;
  std::size_t longest_attempt_ = 0;
  std::uint64_t draws_ = 0, draws_before_chain_ = 0;
};

}  // namespace

std::vector<Vec3d> random_walks(WalkSettings const& settings, State const& state,
                                Communicator const& ranks, Interrupt const& interrupt) {
  if (1.0 * settings.chains * settings.beads * 3 > limits::values_in_a_result) {
    fail(ErrorKind::invalid_value, "there may be at most ", limits::values_in_a_result / 3,
         " beads");
  }
  if (settings.beads > 1 && settings.min_distance > settings.bond_length) {
    fail(ErrorKind::invalid_state, "no chain can keep a min_distance above its bond_length");
  }
  std::vector<Vec3d> obstacles;
  if (settings.min_distance > 0) state.particles.copy(column::position, obstacles);
  obstacles = on_root(std::move(obstacles), ranks);
  if (!ranks.is_root()) return {};
  return Walker(settings, state, obstacles, interrupt).walk();
}

}  // namespace doppio
