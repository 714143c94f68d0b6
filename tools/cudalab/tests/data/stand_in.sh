#!/bin/sh
# Stands in for a lesson's program on a GPU. Every baseline takes 2 ms, and every other step 1 ms.
# It logs each command to $CALLS, and misbehaves when the command matches a pattern in its environment.
lesson=$(basename "$0")
command="$lesson $*"
echo "$command" >>"$CALLS"

# shellcheck disable=SC2254 # the patterns are meant to match
matches() { case $command in ${1:-none}) ;; *) return 1 ;; esac }
if matches "${CRASH:-}"; then exit 2; fi
if matches "${HANG:-}"; then sleep 60; fi
ok=true
if matches "${WRONG:-}"; then ok=false; fi

case $lesson in *-main) echo "$lesson is right" && exit ;; esac
step() { printf '{"name": "%s", "peer": %s, "ok": %s, "ms": %s}' "$@"; }
printf '{"lesson": "%s", "args": ["%s", "%s"], "device": "NVIDIA H200", "emulated": false, ' "$lesson" "$1" "$2"
printf '"n": %s, "steps": [' "$(wc -l <"$CALLS")"
for name in vectorized single-pass exact; do step "$name" false "$ok" 1 && printf ,; done
step thrust true true 2 && printf , && step cub true true 2 && echo ']}'
$ok
