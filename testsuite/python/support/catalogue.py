"""Parameters for each potential and each shape."""

import numpy as np

from doppiomd.math import CylindricalTransformationParameters
from support.systems import SPACING

# Here the jittered lattice has no pairs, so that no step in an energy spoils a difference.
GAP = 1.335


def calmed(model):
    """A lattice with half its jitter, which leaves no pair at the distance GAP."""
    sites = (np.round(model.pos / SPACING - 0.5) + 0.5) * SPACING
    model.pos = (model.pos + sites) / 2
    return model


def only_bonded_by(name, molecules):
    """With this potential of BONDED in each term that has as many partners, and no other."""
    partners, parameters = BONDED[name]
    molecules.pairs, molecules.bond_types = {}, [(name, parameters)]
    molecules.bonds = [(a, 0, *rest) for a, _, *rest in molecules.bonds if len(rest) == partners]
    return molecules


def table(energy, slope, start, end):
    points = np.linspace(start, end, 200_001)
    return {"energy": energy(points), "force": slope(points)}


PAIRS = {
    "lennard_jones": {
        "epsilon": 1.2,
        "sigma": 0.9,
        "cutoff": GAP - 0.1,
        "shift": 0.1,
        "offset": 0.1,
    },
    "wca": {"epsilon": 1.2, "sigma": 1.05},
    "generic_lennard_jones": {
        "epsilon": 1.2,
        "sigma": 1.1,
        "cutoff": GAP,
        "shift": "auto",
        "offset": 0.0,
        "e1": 9.5,
        "e2": 4,
        "b1": 3.0,
        "b2": 1.0,
        "delta": 0.3,
        "lam": 0.8,
    },
    "lennard_jones_cos": {"epsilon": 1.2, "sigma": 0.95, "cutoff": 1.9, "offset": 0.05},
    "lennard_jones_cos2": {"epsilon": 1.2, "sigma": 0.95, "width": 0.7, "offset": 0.05},
    "smooth_step": {"d": 1.0, "eps": 2.0, "cutoff": GAP, "n": 7, "k0": 3.0, "sig": 1.1},
    "bmhtf": {"a": 2.0, "b": 3.0, "c": 0.4, "d": 0.2, "sig": 1.2, "cutoff": GAP},
    "morse": {"eps": 1.2, "alpha": 2.0, "rmin": 1.4, "cutoff": GAP},
    "buckingham": {"a": 90.0, "b": 3.0, "c": 0.4, "d": 0.2, "discont": 1.05, "cutoff": GAP},
    "soft_sphere": {"a": 1.2, "n": 5.5, "cutoff": GAP - 0.2, "offset": 0.2},
    "hat": {"F_max": 20.0, "cutoff": GAP},
    "hertzian": {"eps": 20.0, "sig": 1.8},
    "gaussian": {"eps": 5.0, "sig": 0.8, "cutoff": GAP},
    "tabulated": {"min": 0.5, "max": GAP, **table(lambda r: r**-3, lambda r: 3 * r**-4, 0.5, GAP)},
    "gay_berne": {"eps": 1.0, "sig": 0.8, "cut": GAP, "k1": 1.5, "k2": 2.0, "mu": 2.0, "nu": 1.0},
    # New rows go last: the listings of the stored files number those above.
    "expression": {"energy": "A * exp(-r / l) / r", "cutoff": GAP, "A": 9.0, "l": 0.8},
}
BONDED = {
    "FeneBond": (1, {"k": 30.0, "d_r_max": 1.5, "r_0": 0.1}),
    "HarmonicBond": (1, {"k": 30.0, "r_0": 0.8}),
    "QuarticBond": (1, {"k0": 10.0, "k1": 40.0, "r": 0.7, "r_cut": 2.0}),
    "TabulatedDistance": (
        1,
        {"min": 0.5, "max": 2.0, **table(np.exp, lambda r: -np.exp(r), 0.5, 2.0)},
    ),
    "ExpressionBond": (1, {"energy": "D * (1 - exp(0.8 - r))**2", "D": 30.0, "cutoff": 3.0}),
    "ExpressionAngle": (2, {"energy": "k * cosh(theta - 2)", "k": 9.0}),
    "ExpressionDihedral": (3, {"energy": "4 * cos(phi)**3 + sin(n * phi)", "n": 2}),
    "AngleHarmonic": (2, {"bend": 9.0, "phi0": 2.0}),
    "AngleCosine": (2, {"bend": 9.0, "phi0": 2.0}),
    "AngleCossquare": (2, {"bend": 9.0, "phi0": 2.0}),
    "TabulatedAngle": (2, table(np.square, lambda phi: 2 * phi, 0, np.pi)),
    "Dihedral": (3, {"bend": 4.0, "mult": 2, "phase": 0.7}),
    "TabulatedDihedral": (
        3,
        table(lambda phi: np.cos(phi) ** 2, lambda phi: 2 * np.cos(phi), 0, 2 * np.pi),
    ),
}


def unit(vector):
    return vector / np.linalg.norm(vector)


def random_parameters(rng):
    def size():
        return rng.uniform(0.5, 3)

    def vector():
        return rng.normal(size=3)

    solid = {"direction": int(rng.choice([-1, 1]))}
    round_ = {"center": vector(), "radius": size()}
    frame = CylindricalTransformationParameters(center=vector(), axis=unit(vector()))
    return {
        "Wall": {"normal": vector(), "dist": rng.normal()},
        "Sphere": solid | round_,
        "Cylinder": solid
        | round_
        | {"axis": vector(), "length": size(), "open": bool(rng.integers(2))},
        "SpheroCylinder": solid | round_ | {"axis": vector(), "length": size()},
        "Ellipsoid": solid | {"center": vector(), "a": size(), "b": size()},
        "Rhomboid": solid | {key: 2 * vector() for key in ("corner", "a", "b", "c")},
        "Torus": solid | round_ | {"normal": vector(), "tube_radius": 0.4},
        "SimplePore": round_ | {"axis": vector(), "length": size(), "smoothing_radius": 0.2},
        "Slitpore": {
            "channel_width": 9.0,
            "pore_mouth": rng.normal(),
            "pore_width": size() + 1,
            "pore_length": size() + 1,
            "dividing_plane": rng.normal(),
            "upper_smoothing_radius": 0.6,
            "lower_smoothing_radius": 0.5,
        },
        "HollowConicalFrustum": solid
        | {
            "cyl_transform_params": frame,
            "r1": size(),
            "r2": size(),
            "length": size(),
            "thickness": 0.1,
            "central_angle": size(),
        },
    }
