// The machines that a run is priced for. docs/sites.md describes the file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "base/table.hpp"

namespace wagner {

// Nanoseconds that one core takes for each entry. `wagner calibrate` measures them.
struct CoreRates {
  double presort_ns = 4.0;        // into parts, for an entry of 8 bytes
  double sort_ns = 2.8;           // a part into buckets, for an entry of 8 bytes
  double merge_ns = 1.0;          // an entry of either side, or a match
  double word_ns = 0.75;          // a 64-bit word that is looked up, added or moved
  double filter_pair_ns = 0.012;  // a pair of a large class against the filter
};

struct Site {
  std::string name = "this machine";
  uint64_t nodes = 1;
  // These are for each node.
  int ranks = 1;
  int cores = 1;
  uint64_t memory_bytes = 0;  // what a run may use
  uint64_t disk_bytes = 0;
  double disk_bytes_per_second = 500e6;
  double network_bytes_per_second = 1e9;
  bool unlimited = false;  // memory without bound
  CoreRates rates;
  Table slurm;  // read by `wagner submit`

  uint64_t all_cores() const { return nodes * cores; }
  uint64_t all_ranks() const { return nodes * ranks; }
};

Site read_site(const std::filesystem::path& path);

}  // namespace wagner
