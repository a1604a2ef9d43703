// The memory and storage that a plan takes, and the buffers with which it fits a site.
#pragma once

#include <span>

#include "plan/step_time.hpp"

namespace wagner {

// For each rank. These change how a plan runs, and never what its lists hold.
struct Sizing {
  int workers = 1;  // threads that hold a part at once
  uint64_t chunk_bytes = 0;
  uint64_t message_bytes = 0;
  int send_buffers = 0;
  int receive_buffers = 0;
  uint64_t extent_bytes = 0;
  uint64_t block_bytes = 0;
  uint64_t queue_bytes = 0;
  int groups = 1;               // of a step that writes to the store
  uint64_t engine_bytes = 0;    // what the budget leaves for lists, tables and buffers
  uint64_t capacity_bytes = 0;  // of the store; none if no list goes there
};

struct Footprint {
  Sizing sizing;
  Amount list_bytes = 0;  // the peak payload, in RAM and in the store together
  Amount ram_list_bytes = 0;
  Amount storage_bytes = 0;  // all ranks, with padding and one open group
  Amount memory_bytes = 0;   // of one node
};

// The phases of a run follow each other, and share one sizing.
Footprint footprint_of(std::span<const Setting> phases);

// The lists that are built for one search, in order. After the first, kept lists are there.
std::vector<int> steps_of(const Setting& setting, bool is_repeat);

}  // namespace wagner
