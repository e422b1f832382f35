# shellcheck shell=bash
# The set-up that maintainer/run, maintainer/test and .ci/run share. Every step does only what is
# still missing, and prints nothing when that is nothing.
#
#   PYTHON      the interpreter that .venv is made from (default: the distribution's)
#   CMAKE_ARGS  further options for CMake, such as -DDOPPIO_WITH_CUDA=OFF

root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
venv=$root/.venv
build=$root/build

debian_packages=(
  g++ cmake ninja-build ccache python3-dev python3-venv mpi-default-bin mpi-default-dev
  libboost-mpi-dev libboost-serialization-dev libhwy-dev librandom123-dev libgtest-dev libgmock-dev
  libfftw3-dev libhdf5-dev libxxhash-dev
)

# install_debian_packages NAME...
install_debian_packages() {
  # On other distributions the libraries are the user's to install, and CMake names a missing one.
  command -v dpkg-query >/dev/null || return 0
  local missing sudo=()
  mapfile -t missing < <(printf '%s\n' "$@" | grep -vxFf <(
    dpkg-query --show --showformat '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null |
      sed -n 's/^installed //p'
  ))
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || sudo=(sudo)
  echo "Installing ${missing[*]}"
  "${sudo[@]}" apt-get update -qq
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "${missing[@]}"
}

make_venv() {
  [[ -x $venv/bin/pip && -x $venv/bin/python ]] && return
  local python=${PYTHON:-/usr/bin/python3}
  "$python" -c 'import sys; sys.version_info >= (3, 11) or sys.exit(
    "Doppio needs Python 3.11 or later: name such an interpreter in the variable PYTHON.")'
  echo "Making $venv"
  "$python" -m venv --clear "$venv"
}

# install_python_group NAME: the package's dependencies, and that group of pyproject.toml
install_python_group() {
  local wanted installed=$venv/installed-$1.txt
  wanted=$("$venv/bin/python" -I -S -c 'import sys, tomllib
project = tomllib.load(sys.stdin.buffer)
print(*project["project"]["dependencies"], *project["dependency-groups"][sys.argv[1]], sep="\n")
' "$1" <"$root/pyproject.toml")
  [[ -f $installed && $(<"$installed") == "$wanted" ]] && return
  echo "Installing ${wanted//$'\n'/ }"
  "$venv/bin/python" -m pip install --quiet --disable-pip-version-check -r <(echo "$wanted")
  echo "$wanted" >"$installed"
}

# Makes the package in the build tree, and its command, part of .venv.
link_package() {
  [[ -x $venv/bin/doppio ]] && return
  local site
  site=$("$venv/bin/python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
  realpath --canonicalize-missing --relative-to="$site" "$build/python" >"$site/doppiomd.pth"
  cat >"$venv/bin/doppio" <<'EOF'
#!/bin/sh
exec "$(dirname "$(realpath "$0")")/python" -P -c \
  'import sys; from doppiomd._cli import main; sys.exit(main())' "$@"
EOF
  chmod +x "$venv/bin/doppio"
}

# After the first time, Ninja runs CMake again by itself whenever a CMake file changes.
configure() {
  local extra configured=$build/configured-with.txt
  [[ -f $configured && $(<"$configured") == "${CMAKE_ARGS:-}" ]] && return
  read -ra extra <<<"${CMAKE_ARGS:-}"
  cmake -S "$root" -B "$build" -G Ninja -DPython_EXECUTABLE="$venv/bin/python" "${extra[@]}"
  echo "${CMAKE_ARGS:-}" >"$configured"
}

# compile TARGET
compile() {
  cmake --build "$build" --target "$1" \
    --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" |
    sed --unbuffered -E '/^ninja: no work to do|Re-checking globbed directories/d'
}

# set_up TARGET GROUP...: everything up to a built CMake target, with these dependency groups.
# Standard input and output are left to the script that follows. The lock is for ranks that mpirun
# starts side by side.
set_up() (
  exec </dev/null >&2 {lock}<"$root/maintainer"
  flock "$lock"
  install_debian_packages "${debian_packages[@]}"
  make_venv
  for group in build "${@:2}"; do install_python_group "$group"; done
  link_package
  configure
  compile "$1"
)
