name: CI
on: [push, pull_request]

jobs:
  check:
    runs-on: ubuntu-latest
    container: nvidia/cuda:13.0.1-devel-ubuntu24.04
    timeout-minutes: 60
    steps:
      - name: Install git, and clang 22's linters, which Ubuntu 24.04 does not package
        run: |
          apt-get update && apt-get install -y git python3-venv
          python3 -m venv /opt/clang
          /opt/clang/bin/pip install 'clang-format==22.*' 'clang-tidy==22.*'
          ln -s /opt/clang/bin/clang-format /usr/local/bin/clang-format-22
          ln -s /opt/clang/bin/clang-tidy /usr/local/bin/clang-tidy-22
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD" && .ci/run

  sanitizers:
    runs-on: ubuntu-latest
    container:
      image: nvidia/cuda:13.0.1-devel-ubuntu24.04
      options: --security-opt seccomp=unconfined # which lets setarch fix the addresses
    timeout-minutes: 30
    steps:
      - run: apt-get update && apt-get install -y git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD" && .ci/sanitizers

  # These need a whole machine: a container may not mount, and has no Docker.
  bare-root:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: sudo apt-get update && sudo apt-get install -y mmdebstrap
      - run: sudo SUITE=noble .ci/bare-root

  dev-container:
    strategy:
      matrix:
        machine: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.machine }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: docker build -t cuda-lab -f .devcontainer/Dockerfile tools
      - run: docker run --rm --user "$(id -u):$(id -g)" -v "$PWD:/course" cuda-lab ./lab run
