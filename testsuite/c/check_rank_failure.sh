#!/usr/bin/env bash
# check_rank_failure.sh PHASE COMMAND...: runs test_c_rank_failure until it has tried every share.
# A job may end during the call that fails, if it says why and its status is not zero.
set -euo pipefail
phase=$1
shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export OMPI_MCA_odls_base_sigkill_timeout=0 # or each abort takes seconds

first=0
while true; do
  status=0
  timeout 60 "$@" "$phase" "${DOPPIO_FAILURES_PER_PHASE:-3}" "$first" >out 2>err || status=$?
  last=$(tail -n 1 out)
  if [[ $last == "no usable GPU" ]]; then
    exit 77
  fi
  if [[ $status == 0 && $last != *begins ]]; then
    break
  fi
  if [[ $status == @(0|124) || $last != *begins ]] ||
    ! grep -q 'rank 1 cannot go on: out of memory' err; then
    cat out err
    echo "status $status"
    exit 1
  fi
  first=$((${last//[^0-9]/} + 1))
  echo "${last% *} has ended the job"
done
