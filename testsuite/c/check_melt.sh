#!/usr/bin/env bash
# check_melt.sh COMMAND...: runs the C sample, and checks the means of the last 15 rows it prints.
#
# For this melt LAMMPS finds the potential energy 20.97 per bead, and the benchmarks' equilibrated
# cell has bonds of 0.965. One row scatters by sqrt(2 / 3N) = 0.018 in kT, and likewise in energy.
set -euo pipefail
"$@" | tail -n 15 | awk '
  function is_near(sum, wanted, tolerance) { return (sum / NR - wanted) ^ 2 < tolerance ^ 2 }
  { print; kT += $2; potential += $3; bond += $4 }
  END { exit !(NR == 15 && is_near(kT, 1, 0.02) && is_near(potential, 20.97, 0.03) &&
               is_near(bond, 0.965, 0.002)) }'
