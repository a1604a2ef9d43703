# shellcheck shell=bash
# The set-up that quickstart and tests/run share.

# shellcheck disable=SC2034
build_packages=(g++ cmake ninja-build pkg-config mpich libmpich-dev liburing-dev libblkid-dev
  libhdf5-dev libcli11-dev libtomlplusplus-dev nlohmann-json3-dev libfmt-dev libhwy-dev
  libxxhash-dev libgcrypt20-dev libgmp-dev libmpfr-dev)

# Installs those of the Debian packages that are missing, or says how to get them.
install_packages() {
  local package missing=() as_root=()
  if [[ -n ${CONDA_PREFIX:-} && -e $CONDA_PREFIX/include/hwy/highway.h ]]; then
    echo "Using the libraries in $CONDA_PREFIX"
    return
  fi
  if ! command -v apt-get >/dev/null; then
    echo "There is no apt here. If the build misses a library, docs/install.md shows how to get"
    echo "all of them from conda-forge, without root."
    return
  fi
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing with apt: ${missing[*]}"
  if ! { "${as_root[@]}" apt-get update -qq &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq \
      --no-install-recommends "${missing[@]}" >/dev/null; }; then
    echo "These packages could not be installed. docs/install.md shows a way without root." >&2
    return 3
  fi
}

# A compiler can take a gigabyte.
build_jobs() {
  awk -v cores="$(nproc)" '/MemAvailable/ { fit = int($2 / 2^20); print fit < 1 ? 1 : fit < cores ? fit : cores }' /proc/meminfo
}
