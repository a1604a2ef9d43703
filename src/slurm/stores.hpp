// Carries a run's stores from one job's scratch space to the next one's. Both calls are collective,
// and are made by the same ranks as the run, so that each finds its own file.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "comm/world.hpp"

namespace wagner::slurm {

struct StorePlaces {
  std::filesystem::path run_directory;
  std::string scratch;                          // as --store takes it
  std::optional<std::filesystem::path> copies;  // a directory that all nodes share
};

// Removes the stores from the scratch space, after copying them if the run will go on and there is
// a place for copies. Returns a line for the log, or nothing.
std::string clear_stores(const World& world, const StorePlaces& places);

// Brings back the copies, if they are complete. Returns a line for the log, or nothing.
std::string restore_stores(const World& world, const StorePlaces& places);

}  // namespace wagner::slurm
