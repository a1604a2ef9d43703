# shellcheck shell=bash
# What the checks of an installation share. Each takes minutes, so tests/run leaves them out.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# WORK names a directory to use and keep.
work=${WORK:-$(mktemp -d)}
[[ -n ${WORK:-} ]] || trap 'rm -rf "$work"' EXIT
mkdir -p "$work"
cd "$work"

# What is committed, and nothing that only this checkout has.
clone() {
  [[ -d source ]] || git clone --quiet "$root" source
  git -C source pull --quiet
}

# Uses the installation under $1 as a newcomer would. CONFIG names another problem than FSB48.
try_installation() {
  local prefix=$1 wagner=$1/bin/wagner
  "$wagner" --version
  test -s "$prefix/share/man/man1/wagner.1"
  bash -n "$prefix/share/bash-completion/completions/wagner"
  rm -rf run
  "$wagner" attack "$prefix/share/wagner/config/${CONFIG:-fsb48.toml}" --memory 1GiB --run-dir run
  "$wagner" verify run/solutions.json
  python3 -I -S "$prefix/share/wagner/check.py" run/solutions.json
}

# Builds and runs a program that links the installed libraries.
try_package() {
  cmake -S "$root/tests/install/consumer" -B consumer -G Ninja -DCMAKE_PREFIX_PATH="$1"
  cmake --build consumer
  consumer/consumer
}
