#!/usr/bin/env bash
# check_package.sh CMAKE BUILD SAMPLE: installs a build and moves it, then builds a copy of the C
# sample against it and runs that.
set -euo pipefail
cmake=$1 build=$2 sample=$3
check_melt=$(dirname "$(realpath "$0")")/check_melt.sh
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

"$cmake" --install "$build" --prefix "$work/first"
mv first prefix
[[ -f prefix/include/doppio.h && ! -e prefix/doppiomd ]]
cp -r "$sample" sample
"$cmake" -S sample -B sample/build -DCMAKE_PREFIX_PATH="$work/prefix"
"$cmake" --build sample/build

libraries=$(ldd sample/build/polymer_melt)
[[ $libraries == *"libdoppio.so.1 => $work/prefix/"* && $libraries != *libpython* ]]
"$check_melt" sample/build/polymer_melt

# The wheel gets the library once, and neither the header nor the CMake package.
"$cmake" --install "$build" --prefix "$work/wheel" --component wheel
[[ ! -e wheel || $(find wheel ! -type d ! -name '*.abi3.so') == wheel/doppiomd/libdoppio.so.1 ]]
