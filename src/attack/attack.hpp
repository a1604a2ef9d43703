// One attack from start to end: plans it or takes up its stored plan, drives the engine, and keeps
// the run directory.
#pragma once

#include "attack/state.hpp"
#include "attack/store_place.hpp"
#include "plan/cost.hpp"
#include "run/run.hpp"

namespace wagner {

struct AttackRequest {
  Table problem;  // as it is stored, and compared on a resume
  Table pins;
  StoreChoice store;
  // Unset for what a resumed run asked, or else one solution.
  std::optional<Wanted> wanted;
  // Its speeds serve the planner. The budgets are those of the run.
  Site site;
  bool has_time_limit = false;
};

struct AttackResult {
  Outcome outcome = Outcome::stopped;
  AttackState state;
  Plan plan;
  bool was_exhaustive = false;
  std::optional<double> round_seconds;
};

// Collective. The run has ended when this returns.
AttackResult run_attack(Run& run, const Problem& problem, const AttackRequest& request);

// As solutions.json holds it.
Json solution_json(const Problem& problem, const Solution& solution);

// The site with the run's own ranks, cores and budgets.
Site with_resources(Site site, const World& world, const Resources& resources,
                    uint64_t capacity_of_rank);

}  // namespace wagner
