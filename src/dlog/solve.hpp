// A logarithm as a run: one search for distinguished points for each large digit.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "dlog/pohlig_hellman.hpp"
#include "run/run.hpp"

namespace wagner::dlog {

constexpr uint64_t most_trail_bits = 48;

struct Config {
  Problem problem;
  std::optional<uint64_t> trail_bits;

  // What the curve's published attack used, for when nothing else fixes the trails.
  std::optional<uint64_t> customary_trail_bits() const;
};

// From the tables [problem] and [plan].
Config read_config(const Table& tables);

struct Solution {
  std::optional<Integer> log;  // verified; none if the run was asked to stop
  uint64_t steps = 0;
  double expected_steps = 0;  // of the searches that were begun
  uint64_t points = 0;
  uint64_t merged_points = 0;
};

// Collective. Begins the run and saves its solution, but does not end it. `merged` are run
// directories or files of points.
Solution solve(Run& run, const Config& config, const std::vector<std::filesystem::path>& merged);

}  // namespace wagner::dlog
