// From --store and --capacity to this rank's paths and room.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "comm/world.hpp"
#include "fs/store.hpp"

namespace wagner {

struct StoreChoice {
  std::vector<std::string> paths;          // several are striped over
  std::optional<uint64_t> capacity_bytes;  // all ranks together
};

struct StorePlace {
  fs::StoreOptions options;
  uint64_t capacity_bytes = 0;  // of each rank, and the same on all
  std::string tightest;         // the path whose room limits the capacity, if one does
  std::vector<std::filesystem::path> directories;  // that must exist before the store opens
};

// Collective, and changes nothing. Without a path the store is in `fallback`. A new run leaves
// half of the free space alone, unless a capacity is given.
StorePlace find_store_place(const World& world, const StoreChoice& request,
                            const std::filesystem::path& fallback, const std::string& run_id,
                            bool is_resume);

// Collective.
void create_store_directories(const World& world, const StorePlace& place);

}  // namespace wagner
