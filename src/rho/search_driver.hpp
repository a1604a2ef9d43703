// A distinguished-point search as part of a run: with a file of points to resume from, progress,
// and stops. The ranks, threads and memory may differ from one start to the next.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "rho/walk.hpp"
#include "run/run.hpp"

namespace wagner {

struct SearchRequest {
  // The points are kept in <name>.points in the run directory. A run may hold several searches.
  std::string name = "search";
  // The step, as progress shows it.
  std::string title = "walking";
  std::string step_unit = "steps";
  // Files of points from other runs, or their run directories, where <name>.points is meant. They
  // are only read.
  std::vector<std::filesystem::path> merged;
  // Trails of about 2^trail_bits steps. Without it they are as long as those in the files, or as
  // suits the resources.
  std::optional<uint64_t> trail_bits;
  // Called on all ranks now and then, and at a stop. The search itself needs nothing of the
  // run's checkpoint, but Run::seconds() is kept there.
  std::function<void()> save_checkpoint;
};

struct SearchResult {
  std::optional<std::string> answer;  // none if the run was asked to stop
  uint64_t steps = 0;                 // of this run, earlier starts included
  uint64_t points = 0;                // the same
  uint64_t merged_points = 0;
};

// Both are collective, and give all ranks the same result.

// Refuses what run_point_search would, and changes nothing. Call it before Run::begin.
TrailRules check_point_search(Run& run, const Walk& walk, const SearchRequest& request);

// Call it after Run::begin and Run::load_checkpoint. It does not end the run.
SearchResult run_point_search(Run& run, const Walk& walk, const SearchRequest& request);

}  // namespace wagner
