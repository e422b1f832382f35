#pragma once

#include "base/fault.hpp"
#include "engine/measurement.hpp"
#include "engine/placement.hpp"
#include "engine/step_plan.hpp"
#include "engine/timings.hpp"
#include "parallel/communicator.hpp"

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace doppio {

/// The arithmetic of pair and bond forces. State, energy and virial are double in both.
enum class Precision : std::uint8_t { fp64, mixed };

/// Asked between steps whether to end the run early. It may be empty, and one rank's yes is enough.
using Interrupt = std::function<bool()>;

struct Progress {
  std::int64_t steps = 0;  ///< completed
  std::int64_t list_builds = 0;
  bool converged = false;      ///< by a last move of steepest descent, which is not counted
  std::optional<Fault> fault;  ///< found in the last completed step
  Timings timings;             ///< of the host's work
};

struct MeasurementResult {
  Measurement measurement;
  std::optional<Fault> fault;
};

/// How a part of the step runs on a device, in words for the user.
struct DevicePart {
  Part part;
  Precision precision = Precision::fp64;
  std::string method;   ///< what was chosen for it, and why
  std::string traffic;  ///< what crosses the bus per step
};

/// What an engine's lists were built from. The order of its sums and the time of its next build
/// follow from this, so a restart needs it to give the bits of the unbroken run.
struct ListOrigin {
  Box box;
  std::vector<Vec3d> positions;  ///< of this rank's particles, in their present order
  std::int64_t age = 0;          ///< in steps
  double skin = 0;
  bool on_device = false;
  bool is_outgrown = false;  ///< by a move after the last forces
  std::vector<std::int64_t>
      shares;  ///< the particles of each thread of each rank, if there are threads
};

class ResidentColumns;
class Sampler;

/// Carries out a StepPlan on the State that it was made for. It finds out from the revisions what
/// has been edited between two calls. All calls are collective, with the same result on every rank.
class Engine {
 public:
  virtual ~Engine() = default;

  /// Runs the stage `place_sites` alone.
  virtual std::optional<Fault> place_sites() = 0;

  /// Runs the `forces` of the plan at the present positions.
  virtual std::optional<Fault> evaluate_forces(StepPlan const& plan) = 0;

  /// Takes steps, starting from the forces in the state, and ticks the clock. Ends after the step
  /// in which a fault is found or an interrupt is seen.
  virtual Progress advance(StepPlan const& plan, std::int64_t steps,
                           Interrupt const& interrupt) = 0;

  /// The terms of translation, bonds, radial potentials and callbacks. Changes no force, and leaves
  /// valid lists as they are.
  virtual MeasurementResult measure(Quantity quantity) = 0;

  /// Null unless the present particles are on a device. It lasts until the state changes.
  virtual Sampler* sampler() { return nullptr; }
  /// Null unless one device has all particles. It lasts as long.
  virtual ResidentColumns* resident_columns() { return nullptr; }

  /// Empty unless the next call would keep the lists.
  virtual std::optional<ListOrigin> list_origin() = 0;
  /// Builds the lists that an engine like this one had, and leaves the state as it is.
  virtual void resume(ListOrigin const& origin) = 0;

  /// The skin of the present lists; zero before the first build.
  virtual double skin() const = 0;

  /// The parts of the step that it runs on a device.
  virtual std::vector<DevicePart> device_parts() const = 0;
};

/// "blocks 8, threads automatic"
std::string describe_shape(PartPlacement const& part);

/// The skin to build with: the script's if it has set one, else `preferred`. It is kept within half
/// the shortest periodic edge, as the cutoffs are, so that no list reaches past the next image.
double usable_skin(State const& state, double preferred);

/// Collective. The lowest fault of all ranks.
std::optional<Fault> lowest_of_all(FaultLog const& own, Communicator const& ranks);

}  // namespace doppio
