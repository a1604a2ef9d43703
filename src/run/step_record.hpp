// What one rank did in one step. run.h5 keeps a row for each.
#pragma once

#include <cstdint>
#include <string>

namespace wagner {

struct StepRecord {
  std::string list;  // as the plan names it
  uint64_t round = 0;
  double start_seconds = 0;  // as Run::seconds counts
  double seconds = 0;
  // Means over the rank's threads. The rest of `seconds` is computing.
  double disk_wait_seconds = 0;
  double network_wait_seconds = 0;
  uint64_t entries_in = 0;
  uint64_t entries_out = 0;
  uint64_t bytes_read = 0;
  uint64_t bytes_written = 0;
  uint64_t bytes_sent = 0;
  // Of this rank's parts of the list that was built, in entries.
  uint64_t parts = 0;
  uint64_t smallest_part = 0;
  uint64_t largest_part = 0;
};

}  // namespace wagner
