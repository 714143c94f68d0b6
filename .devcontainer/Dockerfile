# All that ./lab would install, on x86-64 or 64-bit Arm. The context is tools/:
#
#   docker build -t cuda-lab -f .devcontainer/Dockerfile tools
FROM debian:trixie-slim

RUN apt-get update && apt-get install -y --no-install-recommends clangd gdb git less make ninja-build sudo \
    && useradd --create-home --shell /bin/bash learner \
    && echo 'learner ALL=(root) NOPASSWD: ALL' >/etc/sudoers.d/learner

# The toolkit goes where NVIDIA's installer would put it, so every user and every tool finds it.
COPY setup.sh /tmp/course/tools/
COPY setup /tmp/course/tools/setup
RUN root=/tmp/course XDG_DATA_HOME=/tmp/course bash -euo pipefail -c 'source "$root/tools/setup.sh"; set_up cpu test' \
    && mv /tmp/course/cuda-lab/cuda-* /usr/local/cuda \
    && rm -rf /tmp/course /var/lib/apt/lists/*
ENV PATH=/usr/local/cuda/bin:$PATH

USER learner
WORKDIR /course
CMD ["bash"]
