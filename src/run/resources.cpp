#include "run/resources.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "base/text.hpp"
#include "base/units.hpp"

namespace wagner {
namespace {

uint64_t environment_number(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? 0 : parse_unsigned(value).value_or(0);
}

// The first line of `file` in this process's cgroups and their ancestors, for versions 1 and 2.
std::vector<std::string> cgroup_lines(const std::string& controller, const std::string& file) {
  std::vector<std::string> lines;
  std::ifstream memberships("/proc/self/cgroup");
  for (std::string membership; std::getline(memberships, membership);) {
    const auto fields = split(membership, ':');
    if (fields.size() < 3 || fields[1] != controller) continue;
    const auto root = std::filesystem::path("/sys/fs/cgroup") / controller;
    for (auto group = std::filesystem::path(fields[2]).relative_path();;
         group = group.parent_path()) {
      std::ifstream stream(root / group / file);
      if (std::string line; std::getline(stream, line)) lines.push_back(line);
      if (group.empty()) break;
    }
  }
  return lines;
}

cpu_set_t allowed_cores() {
  cpu_set_t cores;
  CPU_ZERO(&cores);
  sched_getaffinity(0, sizeof cores, &cores);
  return cores;
}

// The ranks of this machine, this one included, that may run on any of its cores.
int ranks_sharing_cores(const World& world) {
  const cpu_set_t mine = allowed_cores();
  const std::string report =
      std::string(reinterpret_cast<const char*>(&mine), sizeof mine) + world.host();
  int sharing = 0;
  for (const auto& other : world.all_gather(report)) {
    cpu_set_t common;
    std::memcpy(&common, other.data(), sizeof common);
    CPU_AND(&common, &common, &mine);
    sharing += other.substr(sizeof common) == world.host() && CPU_COUNT(&common) > 0 ? 1 : 0;
  }
  return std::max(sharing, 1);
}

uint64_t default_memory_bytes() {
  uint64_t allocated = environment_number("SLURM_MEM_PER_NODE");
  if (allocated == 0) {
    allocated = environment_number("SLURM_MEM_PER_CPU") * environment_number("SLURM_CPUS_ON_NODE");
  }
  const uint64_t installed = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  const uint64_t wanted = allocated > 0
                              ? static_cast<uint64_t>(usable_share_of_allocation * allocated * MiB)
                              : installed / 4;
  return std::min(wanted, usable_memory_bytes() / 10 * 9);
}

// Slurm grants memory for each of its nodes, and one machine can hold several.
int ranks_sharing_allocation(const World& world) {
  const char* node = std::getenv("SLURMD_NODENAME");
  const std::string mine = fmt::format("{} {}", world.host(), node == nullptr ? "" : node);
  return static_cast<int>(std::ranges::count(world.all_gather(mine), mine));
}

}  // namespace

uint64_t usable_memory_bytes() {
  uint64_t bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  for (const auto& limits :
       {cgroup_lines("", "memory.max"), cgroup_lines("memory", "memory.limit_in_bytes")}) {
    for (const auto& limit : limits) bytes = std::min(bytes, parse_unsigned(limit).value_or(bytes));
  }
  return bytes;
}

int usable_cores() {
  const cpu_set_t allowed = allowed_cores();
  uint64_t cores = std::max(CPU_COUNT(&allowed), 1);
  for (const auto& line : cgroup_lines("", "cpu.max")) {
    const auto fields = split(line, ' ');
    const auto quota = parse_unsigned(fields.front());
    const uint64_t period = parse_unsigned(fields.back()).value_or(0);
    if (quota && period > 0) cores = std::min(cores, (*quota + period - 1) / period);
  }
  return static_cast<int>(cores);
}

int usable_numa_domains() {
  const cpu_set_t allowed = allowed_cores();
  int domains = 0;
  std::error_code no_numa;
  for (const auto& domain :
       std::filesystem::directory_iterator("/sys/devices/system/node", no_numa)) {
    for (int core = 0; core < CPU_SETSIZE; ++core) {
      if (CPU_ISSET(core, &allowed) &&
          std::filesystem::exists(domain.path() / fmt::format("cpu{}", core), no_numa)) {
        ++domains;
        break;
      }
    }
  }
  return std::max(domains, 1);
}

Resources find_resources(const World& world, const RunOptions& options) {
  Resources resources;
  const auto allocated_cores = static_cast<int>(environment_number("SLURM_CPUS_PER_TASK"));
  const int neighbours = ranks_sharing_cores(world);
  int share = std::max(1, usable_cores() / neighbours);
  if (allocated_cores > 0) share = std::min(share, allocated_cores);
  resources.threads = static_cast<int>(world.min(options.threads.value_or(share)));

  const int wanted_cores = options.threads.value_or(allocated_cores);
  const cpu_set_t allowed = allowed_cores();
  if (world.any(wanted_cores > 1 && CPU_COUNT(&allowed) == 1)) {
    resources.warnings.push_back(fmt::format(
        "a rank with {} threads is bound to one core; launch with mpiexec --bind-to none, or srun "
        "--cpus-per-task={}",
        wanted_cores, wanted_cores));
  }

  const uint64_t domains = allocated_cores > 0 && neighbours == 1 ? usable_numa_domains() : 1;
  if (const uint64_t most = world.max(domains); most > 1) {
    resources.warnings.push_back(fmt::format(
        "a rank spans {0} NUMA domains; {0} times the site's `ranks` would keep its memory local",
        most));
  }

  const uint64_t wanted = options.memory_bytes.value_or(default_memory_bytes());
  const uint64_t usable = world.min(usable_memory_bytes());
  const uint64_t most_of_usable = usable / 10 * 9;
  if (options.memory_bytes && wanted > usable) {
    resources.warnings.push_back(fmt::format("--memory {} is more than there is; using {}",
                                             format_bytes(wanted), format_bytes(most_of_usable)));
  }
  const uint64_t granted = wanted > usable_memory_bytes() ? usable_memory_bytes() / 10 * 9 : wanted;
  const int sharing = options.memory_bytes ? world.local_ranks() : ranks_sharing_allocation(world);
  resources.memory_bytes = world.min(granted / sharing);

  uint64_t machines = world.local_rank() == 0 ? 1 : 0;
  world.sum({&machines, 1});
  resources.machines = static_cast<int>(machines);
  return resources;
}

}  // namespace wagner
