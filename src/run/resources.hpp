// The share of its machine that each rank may use.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "comm/world.hpp"
#include "run/options.hpp"

namespace wagner {

// The rest is left to the launcher, the job script and the kernel.
constexpr double usable_share_of_allocation = 0.9;

// The same on all ranks: that of the smallest share.
struct Resources {
  int threads = 1;
  uint64_t memory_bytes = 0;
  int machines = 1;
  std::vector<std::string> warnings;
};

// Collective.
Resources find_resources(const World& world, const RunOptions& options);

// The machine's RAM, or the cgroup's limit where that is lower.
uint64_t usable_memory_bytes();

// The cores that this process may run on, within the cgroup's quota.
int usable_cores();

// The NUMA domains that hold those cores. A rank for each keeps memory traffic local.
int usable_numa_domains();

}  // namespace wagner
