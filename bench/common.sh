# shellcheck shell=bash
# What the benchmarks of attacks share. WAGNER names another program, and TMPDIR another disk.
set -euo pipefail
export LC_ALL=C

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
wagner=${WAGNER:-$root/build/bin/wagner}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
launcher=()

# The number that a key has at the top of the JSON object on standard input.
field() { sed -n "s/^  \"$1\": \([-+.0-9e]*\).*/\1/p"; }

calculate() { awk "BEGIN { print $1 }"; }

# Prints the mean, the standard deviation and the count of the numbers on standard input.
statistics() {
  awk '{ sum += $1; squares += $1 * $1 }
       END { mean = sum / NR; print mean, (NR > 1 ? sqrt((squares - NR * mean * mean) / (NR - 1)) : 0), NR }'
}

median() { sort -g | awk '{ values[NR] = $1 } END { print values[int((NR + 1) / 2)] }'; }

# Runs `wagner attack` under the launcher in a new run directory, and prints its JSON.
attack() {
  rm -rf "$scratch/run"
  "${launcher[@]}" "$wagner" attack "$@" --run-dir "$scratch/run" --quiet --json \
    2>"$scratch/errors" </dev/null || [[ $? == 1 || $? == 75 ]] || {
    cat "$scratch/errors" >&2
    return 1
  }
}

# Prints the seconds that a command takes from start to end, and leaves its output in a file.
wall_seconds() {
  local start=$EPOCHREALTIME
  "$@" >"$scratch/output" || return
  calculate "$EPOCHREALTIME - $start"
}

# Writes a problem whose work is the same in every run, and prints its name: one round of a tree
# of four AES lists of 2^$1 entries, which nearly always holds a solution.
fixed_work() {
  cat >"$scratch/work.toml" <<TOML
[problem]
kind = "xor"
bits = $((3 * $1 - 2))
generator = "aes"
key = "000102030405060708090a0b0c0d0e0f"
k = 4
entries = $((1 << $1))

[plan]
method = "wagner"
lists = 4
list_bits = $1
TOML
  echo "$scratch/work.toml"
}

# The median seconds of $1 attacks with one seed.
median_seconds() {
  local repeats=$1
  shift
  for _ in $(seq "$repeats"); do attack "$@" --seed 1 | field seconds; done | median
}

# A row of the table: work, our figure, what it stands beside, that one's figure, and the ratio.
row() { printf '| %s | %s | %s | %s | %s |\n' "$@"; }
rounded() { printf '%.3g' "$(calculate "$1")"; }
