// How a collision is searched for, and what that is predicted to cost.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "collide/truncated_hash.hpp"
#include "rho/cycle.hpp"
#include "run/site.hpp"

namespace wagner {

struct CollisionPlan {
  static std::vector<std::string> methods() { return {"parallel", "floyd", "brent"}; }
  static constexpr uint64_t most_trail_bits = 46;

  std::string method = "parallel";
  std::optional<uint64_t> trail_bits;

  // Nothing for the parallel method.
  std::optional<CycleMethod> cycle_method() const;
};

CollisionPlan read_collision_plan(const Table& plan);

// The mean for a random function.
double cycle_evaluations(CycleMethod method, int bits);

struct CollisionCost {
  double evaluations = 0;  // the mean
  uint64_t cores = 1;
  // Site files have no rate for hashes, so it is measured on this machine.
  double core_evaluations_per_second = 0;
  uint64_t table_bytes = 0;   // of each node
  uint64_t memory_bytes = 0;  // the same, with the program
  uint64_t point_file_bytes = 0;

  double seconds() const {
    return evaluations / core_evaluations_per_second / static_cast<double>(cores);
  }
  // The keys of `wagner plan --json`.
  Json figures() const;
};

constexpr double usual_measuring_seconds = 0.03;

CollisionCost price_collision(const TruncatedHash& hash, const CollisionPlan& plan,
                              const Site& site, double measuring_seconds = usual_measuring_seconds);

// The parallel search on all bits of the hash of one of fsb_variants, to set beside an attack on
// its compression function. Only the evaluations and their rate are filled in.
CollisionCost price_generic_fsb_collision(int variant, const Site& site);

}  // namespace wagner
