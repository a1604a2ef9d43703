// The cost model: what a plan is predicted to take on a site. docs/planning.md states it.
#pragma once

#include <optional>
#include <string>

#include "plan/footprint.hpp"

namespace wagner {

enum class Phase { setup, round, recovery };

struct PricedStep {
  int list = 0;
  Phase phase = Phase::round;
  StepTime time;
};

// How many solutions a run looks for. None stands for all.
using Wanted = std::optional<uint64_t>;

// What a plan's rounds are expected to find. It does not depend on the site.
struct Odds {
  Amount round_solutions = 0;
  Amount round_chance = 0;
  Amount rounds = 0;  // that the plan has; it is exhausted after them
  Amount chance = 0;  // that they hold a solution at all
  Amount expected_runs = 0;
  Amount rounds_in_epoch = 0;
  bool is_pollard = false;

  // That so many rounds have succeeded.
  double chance_after(Amount done) const;
  // The rounds after which a run has succeeded with this chance.
  Amount rounds_for(double wanted_chance) const;
};

struct Cost {
  Odds odds;
  Footprint footprint;
  std::vector<PricedStep> steps;
  Amount setup_seconds = 0;
  Amount round_seconds = 0;
  Amount recovery_seconds = 0;
  // Of a whole run, on average.
  Amount expected_seconds = 0;
  Amount operations = 0;
  Amount disk_bytes = 0;
  Amount network_bytes = 0;

  Amount seconds_for(Amount rounds) const;
};

// `shape` is the one that the plan works on, after linearization.
Cost price(const Plan& plan, const Shape& shape, const Site& site, Wanted wanted);

// The expected time on a fixed machine with one core and no budget. It ranks trees, so that which
// entries the lists hold never depends on the site.
Amount reference_seconds(const Plan& plan, const Shape& shape, Wanted wanted, Odds& odds);

// Says what is short and by how much, unless the plan fits.
std::optional<std::string> shortfall(const Footprint& footprint, const Site& site);
bool fits(const Footprint& footprint, const Site& site);

// log2 of the number of solutions that a problem is expected to have.
double log2_solutions(const Shape& shape);

}  // namespace wagner
