# shellcheck shell=sh disable=SC2034
# Read by each recipe. A recipe builds a package in the current folder with
# $CC, $CXX and $FLAGS, runs its tests, and leaves a line `PASS: NAME` or
# `FAIL: NAME` for each in the file `results`. It fails if the build does.

set -eu
here=$(dirname "$0")
jobs=${SOFTWARE_JOBS:-$(nproc)}
gcc_source=$("$here/../gcc-source")

# record NAME COMMAND...
record () {
  name=$1
  shift
  if "$@"; then verdict=PASS; else verdict=FAIL; fi
  echo "$verdict: $name" >> results
}

# Unpacks Debian's NAME-source into ./source.
unpack () {
  mkdir source
  tar -xf /usr/src/"$1/$1"-*.tar.xz -C source --strip-components=1
}
