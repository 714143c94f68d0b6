# shellcheck shell=bash disable=SC2154 # `root` comes from ./lab, which sources this
# Finds what the course needs, says what is missing, and installs it.

# Outside the checkout, so that installed programs outlive it, and its path may hold spaces.
conda_prefix=${LAB_CONDA_PREFIX:-${XDG_DATA_HOME:-$HOME/.local/share}/cuda-lab/conda}

has() { command -v "$1" >/dev/null; }

at_least() { [[ $(printf '%s\n' "$1" "$2" | sort -V | head -n 1) == "$2" ]]; }

has_toolkit() {
  has nvcc || PATH=$PATH:${CUDAToolkit_ROOT:-${CUDA_HOME:-/usr/local/cuda}}/bin
  has nvcc && at_least "$(nvcc --version | sed -n 's/.*release \([0-9.]*\).*/\1/p')" 12.8
}

has_cmake() { has cmake && at_least "$(cmake --version | sed -n 's/^cmake version //p')" 3.25; }

has_python() { python3 -I -S -c 'import sys; sys.exit(sys.version_info < (3, 9))' 2>/dev/null; }

has_header() {
  local prefix prefixes
  IFS=: read -ra prefixes <<<"${CMAKE_PREFIX_PATH:-}:/usr/local:/usr"
  for prefix in "${prefixes[@]}"; do
    if [[ -f $prefix/include/$1 || -f $prefix/$1 ]]; then return; fi
  done
  return 1
}

# Prints the Debian packages that this backend and command lack.
missing_packages() {
  has g++ || echo g++
  has cmake || echo cmake
  has ninja || has make || echo ninja-build
  has python3 || echo python3
  has_header CLI/CLI.hpp || echo libcli11-dev
  has_header nlohmann/json.hpp || echo nlohmann-json3-dev
  has_header fmt/format.h || echo libfmt-dev
  has_header doctest/doctest.h || echo doctest-dev
  has_header stb/stb_image_write.h || has_header stb_image_write.h || echo libstb-dev
  has_header zlib.h || echo zlib1g-dev
  has_header CL/cl.h || echo ocl-icd-opencl-dev
  if [[ $2 == test ]]; then
    has pkg-config || echo pkg-config
    python3 -c 'import pytest' 2>/dev/null || echo python3-pytest
  fi
  if [[ $1 == cpu ]]; then
    has_header oneapi/tbb.h || echo libtbb-dev
    has_header elfutils/libdwfl.h || echo libdw-dev
    has_header xxhash.h || echo libxxhash-dev
    has_header eigen3/Eigen/Core || echo libeigen3-dev
    compgen -G '/etc/OpenCL/vendors/*.icd' >/dev/null || echo pocl-opencl-icd
    if [[ $2 == grade || $2 == test ]]; then has bwrap || echo bubblewrap; fi
  fi
}

# Asks on a terminal, and with none goes ahead. Standard input may hold a program's data, so it is
# read only if it is the terminal.
user_agrees() {
  local terminal answer
  for terminal in 2 0; do
    if [[ -t $terminal ]]; then
      printf 'lab: %s [y/N] ' "$1" >&"$terminal"
      read -r -u "$terminal" answer && [[ ${answer,,} == y || ${answer,,} == yes ]]
      return
    fi
  done
}

install_packages() {
  local as_root=(env DEBIAN_FRONTEND=noninteractive)
  has apt-get || return
  if [[ $(id -u) != 0 ]]; then
    has sudo && user_agrees "Run sudo apt-get install $*?" || return
    as_root=(sudo "${as_root[@]}")
  fi
  "${as_root[@]}" apt-get update -qq </dev/null &&
    "${as_root[@]}" apt-get install -y -qq --no-install-recommends "$@" </dev/null
}

# create_conda REASON
create_conda() {
  local manager what="a conda-forge environment of about 3 GB in $conda_prefix"
  if [[ -f $conda_prefix/.complete ]]; then return 0; fi
  manager=$(command -v micromamba || command -v mamba || command -v conda) || return
  echo "lab: $1, so the course needs $what"
  if ! user_agrees "Download it now?"; then
    echo "lab: nothing was downloaded. For other ways to set up, see docs/setup.md."
    exit 1
  fi
  "$manager" env create --yes --prefix "$conda_prefix" --file "$root/environment.yml" </dev/null ||
    exit 1
  touch "$conda_prefix/.complete"
}

activate_conda() {
  local script
  [[ -f $conda_prefix/.complete ]] || return
  export CONDA_PREFIX=$conda_prefix PATH=$conda_prefix/bin:$PATH
  export CMAKE_PREFIX_PATH=$conda_prefix${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}
  export CUDAARCHS=${CUDAARCHS:-} # if it is unset, conda fills it with a dozen architectures
  set +eu # what `conda activate` would run, which was not written for strict shells
  for script in "$conda_prefix"/etc/conda/activate.d/*.sh; do
    # shellcheck disable=SC1090
    source "$script"
  done
  set -eu
}

has_build_tools() { has_toolkit && has g++ && has_python && has_cmake; }

# can_build BACKEND: whether a build would need nothing installed or fetched. Installs nothing.
can_build() {
  if has_build_tools; then
    [[ -f $root/build/$1/cmake_install.cmake || -z $(missing_packages "$1" test) ]]
  else
    [[ -f $root/build/$1/cmake_install.cmake ]] && activate_conda
  fi
}

install_what_is_missing() {
  local missing lack="there is no CUDA Toolkit 12.8 or later"
  if has_toolkit; then
    mapfile -t missing < <(missing_packages "$1" "$2")
    if [[ ${#missing[@]} -gt 0 ]]; then
      echo "lab: these packages are missing: ${missing[*]}"
      install_packages "${missing[@]}" ||
        echo "lab: they were not installed. CMake will fetch the libraries that it must have."
    fi
    if has_build_tools; then return; fi
    lack="g++, Python 3.9 or CMake 3.25 is missing"
  fi
  create_conda "$lack" && activate_conda && return
  echo "lab: $lack. Install micromamba, mamba or conda, which needs no root, and run this again:" \
    "it will then fetch the whole toolchain. Or install the CUDA Toolkit 12.8+, g++ 11+, python3" \
    "and CMake 3.25+ yourself. See docs/setup.md."
  exit 1
}

# set_up BACKEND COMMAND. Two at once take turns, since two installers would break each other.
set_up() {
  mkdir -p "$root/build"
  {
    flock 9
    install_what_is_missing "$@"
    flock --unlock 9
  } 9>>"$root/build/setup.lock"
}
