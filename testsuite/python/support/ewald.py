"""A converged plain Ewald sum, and ions to try it on."""

import numpy as np
from scipy import special

PREFACTOR = 1.7


def ewald(box, pos, q):
    """The energy and the forces in a conductor, with a background for a net charge."""
    box, volume = np.asarray(box, float), np.prod(box)
    alpha = 9 / box.min()  # erfc(4.5) is 2e-10
    d = pos[:, None] - pos
    d -= box * np.round(d / box)
    r = np.linalg.norm(d, axis=2) + np.diag(np.full(len(q), 1e9))
    pair = np.outer(q, q) * special.erfc(alpha * r) / r
    slope = pair + np.outer(q, q) * 2 * alpha / np.sqrt(np.pi) * np.exp(-((alpha * r) ** 2))
    energy = pair.sum() / 2 - alpha / np.sqrt(np.pi) * q @ q
    energy -= np.pi * q.sum() ** 2 / (2 * volume * alpha**2)
    forces = np.einsum("ij,ijk->ik", slope / r**2, d)

    reach = np.ceil(9 * alpha * box / (2 * np.pi))
    kx, ky, kz = (
        2 * np.pi / edge * np.arange(-n, n + 1) for edge, n in zip(box, reach, strict=True)
    )
    ex, ey, ez = (np.exp(1j * np.outer(x, k)) for x, k in zip(pos.T, (kx, ky, kz), strict=True))
    for k, wave in zip(kx, ex.T, strict=True):
        k2 = k**2 + ky[:, None] ** 2 + kz**2
        weight = 4 * np.pi / volume * np.exp(-k2 / (4 * alpha**2)) / np.where(k2 > 0, k2, np.inf)
        rows = (q * wave)[:, None] * ey
        density = rows.T @ ez
        energy += (weight * np.abs(density) ** 2).sum() / 2
        for axis, component in enumerate((k, ky[:, None], kz)):
            forces[:, axis] += ((rows @ (component * weight * density.conj())) * ez).sum(1).imag
    return PREFACTOR * energy, PREFACTOR * forces


def ions(engine, box, count, within=None, seed=1):
    """At random places, but no two so close that a float would not resolve their force."""
    rng = np.random.default_rng(seed)
    low, high = within or (0, box)
    pos = rng.uniform(low, high, (1, 3))
    while len(pos) < count:
        trial = rng.uniform(low, high, 3)
        d = pos - trial
        if np.linalg.norm(d - np.multiply(box, np.round(d / box)), axis=1).min() > 0.5:
            pos = np.vstack([pos, trial])
    system = engine.system(box, time_step=0.01)
    system.part.add(pos=pos, q=np.resize([1.0, -1.0], count))
    return system


def force_error(system):
    """The root mean square, over the charges."""
    system.integrator.run(0)
    charges = system.part.select(lambda p: p.q != 0)
    _, exact = ewald(system.box_l, charges.pos, charges.q)
    return np.sqrt(np.mean(np.sum((charges.f - exact) ** 2, axis=1)))
