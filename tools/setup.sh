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
  has_header doctest/doctest.h || echo doctest-dev
  has_header stb/stb_image_write.h || has_header stb_image_write.h || echo libstb-dev
  has_header CL/cl.h || echo ocl-icd-opencl-dev
  if [[ $2 == test ]]; then has pkg-config || echo pkg-config; fi
  if [[ $1 == cpu ]]; then
    compgen -G '/usr/lib/*/cmake/boost_context-*' >/dev/null || echo libboost-context-dev
    compgen -G '/etc/OpenCL/vendors/*.icd' >/dev/null || echo pocl-opencl-icd
  fi
}

install_packages() {
  local as_root=(env DEBIAN_FRONTEND=noninteractive)
  if [[ $EUID != 0 ]]; then as_root=(sudo "${as_root[@]}"); fi
  has apt-get && has "${as_root[0]}" && "${as_root[@]}" apt-get update -qq &&
    "${as_root[@]}" apt-get install -y -qq --no-install-recommends "$@"
}

use_conda() {
  local manager script
  if [[ ! -f $conda_prefix/.complete ]]; then
    manager=$(command -v micromamba || command -v mamba || command -v conda) || return
    echo "lab: $1, so I am making a conda-forge environment of about 3 GB in $conda_prefix"
    "$manager" env create --yes --prefix "$conda_prefix" --file "$root/environment.yml" || exit 1
    touch "$conda_prefix/.complete"
  fi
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

# set_up BACKEND COMMAND
set_up() {
  local missing lack="there is no CUDA Toolkit 12.8 or later"
  if has_toolkit; then
    mapfile -t missing < <(missing_packages "$1" "$2")
    if [[ ${#missing[@]} -gt 0 ]]; then
      echo "lab: installing what is missing: ${missing[*]}"
      install_packages "${missing[@]}" ||
        echo "lab: could not install them. CMake will fetch the libraries that it must have."
    fi
    if has g++ && has python3 && has_cmake; then return; fi
    lack="g++, python3 or CMake 3.25 is missing"
  fi
  use_conda "$lack" && return
  echo "lab: $lack. Install micromamba, mamba or conda, which needs no root, and run this again:" \
    "it will then fetch the whole toolchain. Or install the CUDA Toolkit 12.8+, g++ 11+, python3" \
    "and CMake 3.25+ yourself. See docs/setup.md."
  exit 1
}
