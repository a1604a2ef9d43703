#include "rho/search_shape.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/error.hpp"
#include "base/units.hpp"
#include "rho/point_table.hpp"

namespace wagner {
namespace {

// One search in 300,000 takes over four times the mean, and the table is then two thirds full.
constexpr double slots_per_expected_point = 6;
// What it costs to send, store and write a point, in steps.
constexpr double point_cost_steps = 8;
// The shares of the search that trails under way, and the last round, may waste.
constexpr double trail_share = 0.02;
constexpr double round_share = 0.01;

uint64_t affordable_slots(uint64_t memory_bytes) {
  constexpr uint64_t least_bytes = 64 * KiB;
  if (memory_bytes < least_bytes) {
    refuse("--memory leaves {} for each rank; the table of points needs {} or more",
           format_bytes(memory_bytes), format_bytes(least_bytes));
  }
  const uint64_t program_bytes = std::min(memory_bytes / 4 * 3, rank_program_bytes);
  return (memory_bytes - program_bytes) / sizeof(StoredPoint);
}

}  // namespace

SearchShape shape_search(const Walk& walk, const SearchBudget& budget,
                         const std::optional<TrailRules>& rules) {
  const double steps = walk.expected_steps();
  const auto ranks = static_cast<double>(budget.ranks);
  const double threads = ranks * static_cast<double>(budget.threads);
  const auto full_lanes = static_cast<double>(walk.full_lanes());
  const auto most_slots = static_cast<double>(affordable_slots(budget.memory_bytes));

  // Long trails waste the steps of all lanes at the end; short ones make many points.
  const double balanced = std::sqrt(steps * point_cost_steps / full_lanes);
  const double longest = trail_share * steps / (threads * full_lanes);
  const double shortest = slots_per_expected_point * steps / (ranks * most_slots);
  SearchShape shape{
      .rules =
          rules ? *rules : walk.rules_near(std::max({1.0, shortest, std::min(balanced, longest)}))};

  // Only a search that is over in moments gives up speed to save steps.
  const double trail_steps = shape.rules.mean_steps;
  const double thrifty_lanes = 1.5 * trail_share * steps / (threads * trail_steps);
  const double lanes =
      std::floor(std::clamp(std::max(thrifty_lanes, steps / threads / (1 << 18)), 1.0, full_lanes));
  shape.lanes = static_cast<size_t>(lanes);
  shape.round_steps_per_lane =
      static_cast<uint64_t>(std::clamp(round_share * steps / (threads * lanes), 1.0, 0x1p40));
  shape.expected_steps = steps + (threads * lanes + 4) * trail_steps;
  shape.expected_points = steps / trail_steps + threads * lanes;
  shape.table_slots = static_cast<uint64_t>(
      std::min(most_slots, 1024 + slots_per_expected_point * shape.expected_points / ranks));
  return shape;
}

double chance_of_merge(double steps, double expected_steps) {
  return -std::expm1(-std::numbers::pi / 4 * std::pow(steps / expected_steps, 2));
}

double steps_left(double steps, double expected_steps) {
  const double x = steps / expected_steps / std::numbers::inv_sqrtpi / 2;
  if (x > 20) return expected_steps * std::numbers::inv_sqrtpi / x;
  return expected_steps * std::exp(x * x) * std::erfc(x);
}

}  // namespace wagner
