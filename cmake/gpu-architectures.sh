#!/bin/sh
# Prints the architecture of each kind of usable GPU here, such as 90, or nothing if there is none.
nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null |
  tr -d . | awk '/^[0-9]+$/ && $1 >= 75' | sort -u
