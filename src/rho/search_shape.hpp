// The sizes of a distinguished-point search, and what theory expects of it.
#pragma once

#include <cstdint>
#include <optional>

#include "rho/walk.hpp"

namespace wagner {

// What a rank needs beside its table.
constexpr uint64_t rank_program_bytes = uint64_t{64} << 20;

// Checkpoints come every second at first, and this far apart later on.
constexpr double longest_stretch_seconds = 60;

struct SearchBudget {
  uint64_t ranks = 1;
  uint64_t threads = 1;       // of each rank
  uint64_t memory_bytes = 0;  // of each rank
};

struct SearchShape {
  TrailRules rules;
  size_t lanes = 1;                   // of each thread
  uint64_t round_steps_per_lane = 1;  // at most, between two exchanges of points
  uint64_t table_slots = 1;           // of each rank
  // The walk's own expectation, and the steps that are spent before a merge is seen and resolved.
  double expected_steps = 0;
  double expected_points = 0;
};

// Chooses the rules unless they are given. Refuses a budget without room for a table.
SearchShape shape_search(const Walk& walk, const SearchBudget& budget,
                         const std::optional<TrailRules>& rules = std::nullopt);

// The steps until a merge follow Rayleigh's distribution.
double chance_of_merge(double steps, double expected_steps);
// The mean of the steps still to come, given that `steps` brought no merge.
double steps_left(double steps, double expected_steps);

}  // namespace wagner
