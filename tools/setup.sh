# shellcheck shell=bash disable=SC2154 # `root` comes from ./lab, which sources this
# Finds what the course needs, says what is missing, and installs it.

# Outside the checkout, so that installed programs outlive it, and its path may hold spaces.
downloads=${XDG_DATA_HOME:-$HOME/.local/share}/cuda-lab
conda_prefix=${LAB_CONDA_PREFIX:-$downloads/conda}
# Each is a list of Python packages in tools/setup/, and the folder in $downloads that holds them.
our_toolkit=cuda-13.2
our_cmake=cmake-3.31

has() { command -v "$1" >/dev/null; }

at_least() { [[ $(printf '%s\n' "$1" "$2" | sort -V | head -n 1) == "$2" ]]; }

nvcc_will_do() { has nvcc && at_least "$(nvcc --version | sed -n 's/.*release \([0-9.]*\).*/\1/p')" 12.8; }

cmake_will_do() { has cmake && at_least "$(cmake --version | sed -n 's/^cmake version //p')" 3.25; }

# This and has_cmake put what they find on PATH. The machine's own comes before one that we downloaded.
has_toolkit() {
  has nvcc || PATH=$PATH:${CUDAToolkit_ROOT:-${CUDA_HOME:-/usr/local/cuda}}/bin
  if nvcc_will_do; then return 0; fi
  [[ -d $downloads/$our_toolkit ]] || return
  export CUDAToolkit_ROOT=$downloads/$our_toolkit PATH=$downloads/$our_toolkit/bin:$PATH
  unset CUDACXX # which would name the toolkit that is too old
}

has_cmake() { cmake_will_do || { [[ -d $downloads/$our_cmake ]] && PATH=$downloads/$our_cmake/bin:$PATH; }; }

has_compiler() { has g++ && at_least "$("${CXX:-g++}" -dumpversion)" 11; }

has_pip() { python3 -I -c 'import pip' 2>/dev/null; }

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
  { has_toolkit && has_cmake; } || has_pip || echo python3-pip
  has_header CLI/CLI.hpp || echo libcli11-dev
  has_header nlohmann/json.hpp || echo nlohmann-json3-dev
  has_header fmt/format.h || echo libfmt-dev
  has_header doctest/doctest.h || echo doctest-dev
  has_header stb/stb_image_write.h || has_header stb_image_write.h || echo libstb-dev
  has_header zlib.h || echo zlib1g-dev
  has_header CL/cl.h || echo ocl-icd-opencl-dev
  # The emulator's. It checks the exercises even where there is a GPU.
  has_header oneapi/tbb.h || echo libtbb-dev
  has_header elfutils/libdw.h || echo libdw-dev
  has_header xxhash.h || echo libxxhash-dev
  has_header eigen3/Eigen/Core || echo libeigen3-dev
  if [[ $2 == test ]]; then
    has pkg-config || echo pkg-config
    python3 -c 'import pytest' 2>/dev/null || echo python3-pytest
  fi
  if [[ $1 == cpu ]]; then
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

# ask_to_download REASON WHAT
ask_to_download() {
  echo "lab: $1, so the course needs $2"
  if ! user_agrees "Download it now?"; then
    echo "lab: nothing was downloaded. For other ways to set up, see docs/setup.md."
    exit 1
  fi
}

# download NAME PART: installs the packages of tools/setup/NAME.txt, and keeps their folder PART as
# $downloads/NAME. That appears whole or not at all, whatever else is downloading it.
download() (
  mkdir -p "$downloads" && work=$(mktemp -d -p "$downloads" unfinished-XXXXXX) || exit
  trap 'rm -rf "$work"' EXIT
  # /tmp may be too small for the unpacked files.
  TMPDIR=$work PIP_USER=0 PIP_REQUIRE_VIRTUALENV=0 PIP_ROOT_USER_ACTION=ignore \
    python3 -I -m pip install --no-cache-dir --disable-pip-version-check --no-compile --no-deps \
    --only-binary :all: --target "$work/packages" -r "$root/tools/setup/$1.txt" </dev/null || exit
  if [[ $1 == "$our_toolkit" ]]; then add_toolkit_links "$work/packages/$2" || exit; fi
  mv -T "$work/packages/$2" "$downloads/$1" || [[ -d $downloads/$1 ]]
)

# A Python package cannot hold links, and nvcc and the linker look for these.
add_toolkit_links() {
  local library
  ln -s lib "$1/lib64" || return
  for library in "$1"/lib/*.so.*; do ln -s "${library##*/}" "${library%.so.*}.so" || return; done
}

download_what_is_missing() {
  if ! has_toolkit; then
    ask_to_download "there is no CUDA Toolkit 12.8 or later" \
      "NVIDIA's compiler and libraries: 175 MB to download, and 450 MB in $downloads/$our_toolkit"
    download "$our_toolkit" nvidia/cu13 || return
  fi
  if ! has_cmake; then
    ask_to_download "there is no CMake 3.25 or later" "one: 28 MB to download, in $downloads/$our_cmake"
    download "$our_cmake" cmake/data
  fi
}

# create_conda REASON
create_conda() {
  local manager
  if [[ -f $conda_prefix/.complete ]]; then return 0; fi
  manager=$(command -v micromamba || command -v mamba || command -v conda) || return
  ask_to_download "$1" "a conda-forge environment of about 3 GB in $conda_prefix"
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

has_build_tools() { has_toolkit && has_compiler && has_python && has_cmake; }

# can_build BACKEND: whether a build would need nothing installed or fetched. Installs nothing.
can_build() {
  if has_build_tools; then
    [[ -f $root/build/$1/cmake_install.cmake || -z $(missing_packages "$1" test) ]]
  else
    [[ -f $root/build/$1/cmake_install.cmake ]] && activate_conda
  fi
}

# Installs the packages that this backend and command lack. If that failed before, and the build
# managed without them, it does not ask again.
install_missing_packages() {
  local missing record=$root/build/$1/done-without-for-$2
  missing=$(missing_packages "$1" "$2" | tr '\n' ' ')
  missing=${missing% }
  [[ -n $missing ]] || return 0
  if [[ -f $record && $(<"$record") == "$missing" && -f $root/build/$1/cmake_install.cmake ]]; then return; fi
  echo "lab: these packages are missing: $missing"
  # shellcheck disable=SC2086 # one word for each package
  if ! install_packages $missing; then
    echo "lab: they were not installed. CMake will fetch the libraries that it must have."
    mkdir -p "${record%/*}" && echo "$missing" >"$record"
  fi
}

driver_is_before_cuda_13() {
  local version
  version=$(nvidia-smi --query-gpu=driver_version --format=csv,noheader 2>/dev/null) &&
    ! at_least "${version%%.*}" 580
}

install_what_is_missing() {
  local lack="there is no CUDA Toolkit 12.8 or later"
  local advice="Or install g++ 11+ and Python 3.9+ with pip, and ./lab will fetch the rest."
  if ! has_toolkit && [[ $1 == gpu ]] && driver_is_before_cuda_13; then
    lack+=", and the driver is older than 580, which the one that ./lab downloads needs"
    advice="Or update the driver, or use the emulator with LAB_BACKEND=cpu."
  elif has_toolkit || [[ -z ${LAB_CONDA_PREFIX:-} && ! -f $conda_prefix/.complete ]]; then
    install_missing_packages "$1" "$2"
    if has_build_tools; then return; fi
    lack="g++ 11, Python 3.9 or pip is missing"
    if has_compiler && has_python && has_pip && [[ ! -f $conda_prefix/.complete ]]; then
      if download_what_is_missing && has_build_tools; then return; fi
      echo "lab: the download failed, for the reason above. Run this again, or see docs/setup.md."
      exit 1
    fi
  fi
  create_conda "$lack" && activate_conda && return
  echo "lab: $lack. Install micromamba, mamba or conda, which needs no root, and run this again:" \
    "it will then fetch the whole toolchain. $advice See docs/setup.md."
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
