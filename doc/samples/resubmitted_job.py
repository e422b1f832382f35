"""A job that outlasts its time limit: a Lennard-Jones liquid, in as many pieces as it takes.

Start it again and again in one folder. A signal makes it save and exit, and the next start goes on
from there. The averages at the end are those of an unbroken run, to the last bit. Under Slurm:

    #SBATCH --signal=USR1@60 --requeue
    srun python resubmitted_job.py
    if [ $? -eq 10 ]; then scontrol requeue $SLURM_JOB_ID; fi
"""

import signal
from pathlib import Path

import numpy as np

import doppiomd
from doppiomd.io.writer.h5md import H5md

CHECKPOINT = Path("liquid.checkpoint.h5")
SAMPLES, STEPS_PER_SAMPLE, WARM_UP = 200, 50, 1000


def set_up() -> doppiomd.System:
    system = doppiomd.System(box_l=[9, 9, 9], time_step=0.005)
    system.part.add(pos=9 / 8 * np.indices((8, 8, 8)).reshape(3, -1).T)
    system.non_bonded_inter[0, 0].lennard_jones.set_params(
        epsilon=1, sigma=1, cutoff=2.5, shift="auto"
    )
    system.thermostat.set_langevin(kT=1.2, gamma=1.0, seed=1)
    # What is in `extra` is saved with the System.
    system.extra["samples"] = np.empty((SAMPLES, 2))
    system.extra["trajectory"] = H5md("liquid.h5md", fields=["particle.position", "box.length"])
    system.save(CHECKPOINT)
    return system


system = doppiomd.load(CHECKPOINT) if CHECKPOINT.exists() else set_up()
samples, trajectory = system.extra["samples"], system.extra["trajectory"]
doppiomd.checkpointing.on_signal(signal.SIGUSR1, lambda: system.save(CHECKPOINT))
print("starting at step", system.step, flush=True)

# The signal may come between any two lines. So all may be repeated but the last, which counts.
for k in range(trajectory.n_frames, SAMPLES):
    system.integrator.run(until_step=WARM_UP + (k + 1) * STEPS_PER_SAMPLE)
    samples[k] = system.analysis.energy()["non_bonded"], system.analysis.pressure()["total"]
    trajectory.write()

system.save(CHECKPOINT)
trajectory.close()
energy, pressure = samples.mean(axis=0).tolist()
print("energy per particle", energy / len(system.part))
print("pressure", pressure)
