"""A System, the record of what has been done to it, and the checks that both agree."""

from dataclasses import replace

import numpy as np

from support.brute_force import assert_within
from support.engines import SCALAR
from support.scripts.record import read_column, write_column
from support.scripts.sums import ScriptSums, langevin_force

NEAREST, FASTEST = 0.7, 12.0


class Script:
    def __init__(self, record, engine, engines, folder):
        self.record, self.system = record, record.build(engine)
        self.engine, self.engines, self.folder = engine, engines, folder
        # Forces carry over from one engine to the next, and so do their errors.
        self.precision = engine.precision
        # The forces and velocities at the end of the last run by velocity Verlet.
        self.last_step = None
        # It lasts from call to call, so that its copy of the particles can go stale.
        self.monte_carlo = None

    def particles(self, rows=slice(None)):
        return self.system.part.by_ids(self.record.ids[rows])

    def write(self, rows, **columns):
        for name, values in columns.items():
            getattr(self.record, name)[rows] = values
            if len(values):
                write_column(self.particles(rows), name, values)

    def remove(self, ids):
        self.system.part.by_ids(ids).remove()
        self.record.remove(ids)

    def calm_down(self):
        """Keeps the next run from blowing up, which would leave nothing to compare."""
        first, _, separation = self.record.folded().separations()
        if len(crowded := np.unique(first[np.linalg.norm(separation, axis=1) < NEAREST])):
            self.remove(self.record.ids[crowded].tolist())
        if (fast := np.linalg.norm(self.record.v, axis=1) > FASTEST).any():
            self.write(fast, v=self.record.v[fast] / FASTEST)

    def follow_solver(self):
        """P3M changes its parameters with the box, and when it tunes."""
        if self.record.has_mesh:
            solver = self.system.electrostatics.solver
            chosen = {"mesh": 8, "cao": 1, "r_cut": 2.5, "alpha": 1.3}  # while it waits for charges
            if solver.is_tuned:
                chosen = {name: getattr(solver, name) for name in chosen}
            self.record.solver[1].update(chosen)

    def fresh(self):
        self.follow_solver()
        return self.record.build(SCALAR)

    def assert_holds_the_record(self):
        system, record, particles = self.system, self.record, self.particles()
        assert system.part.all().id.tolist() == sorted(record.ids)
        for name in record.columns:
            tolerance = 1e-12 if name == "pos" else 0
            assert_within(read_column(particles, name), getattr(record, name), tolerance, name)
        held = [(p.id, bond._bond_id, *others) for p in system.part for bond, *others in p.bonds]
        assert sorted(held) == sorted(record.bonds)
        excluded = [(p.id, other) for p in system.part for other in p.exclusions]
        assert sorted(excluded) == sorted(record.exclusions + [p[::-1] for p in record.exclusions])
        assert_within(system.box_l, record.box, 0, "box_l")
        assert tuple(system.periodicity) == record.periodic
        assert (system.time, system.time_step) == (record.time, record.time_step)

    def _assert_forces(self, fresh, sums):
        record, forces, v = self.record, self.record.read(self.system, "f"), self.record.v
        # Those that a run has left have the friction and the sheared images of its last step.
        if self.last_step and all(map(np.array_equal, (forces, v), self.last_step)):
            v = v - record.time_step / (2 * record.mass[:, None]) * forces * ~record.fix
            if record.shear:
                earlier = replace(record, time=record.time - record.time_step)
                fresh, sums = earlier.build(SCALAR), ScriptSums(earlier, self.precision)
        fresh.integrator.run(0)
        by_fresh = record.read(fresh, "f") - langevin_force(record, record.v)
        bath = langevin_force(record, v)
        tolerance = sums.force_tolerance + self.precision * abs(bath).max(initial=0)
        assert_within(forces - bath, by_fresh, tolerance, "forces against fresh")
        tolerance += sums.mesh_error
        assert_within(forces - bath, sums.forces, tolerance, "forces against NumPy")

    def assert_agrees(self, forces_first):
        """Whichever is asked for first has to notice what has gone stale."""
        system, record = self.system, self.record
        if forces_first:
            system.integrator.run(0)
        energy, tensor = system.analysis.energy(), system.analysis.pressure_tensor()
        pressure = system.analysis.pressure()
        system.integrator.run(0)
        self.assert_holds_the_record()
        fresh = self.fresh()
        sums = ScriptSums(record, self.precision)
        self._assert_forces(fresh, sums)

        volume = record.box.prod()
        virials = {key: virial / volume for key, virial in sums.virial.items()}
        for what, found, by_numpy, tolerance, unit in (
            ("energy", energy, sums.energy, sums.energy_tolerance, 1),
            ("pressure_tensor", tensor, virials, sums.virial_tolerance / volume, 1 / volume),
        ):
            by_fresh = getattr(fresh.analysis, what)()
            for key, value in by_numpy.items():
                of_mesh = unit * sums.mesh_error.sum() * (key in ("total", "coulomb"))
                assert_within(found[key], value, tolerance + of_mesh, f"{what} {key} against NumPy")
                assert_within(found[key], by_fresh[key], tolerance, f"{what} {key} against fresh")
        for key in virials:
            scalar = np.trace(tensor[key]) / 3
            assert_within(pressure[key], scalar, sums.virial_tolerance / volume, f"pressure {key}")
