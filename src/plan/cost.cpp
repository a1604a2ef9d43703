#include "plan/cost.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <deque>

#include "base/units.hpp"
#include "plan/constants.hpp"
#include "rho/cycle.hpp"

namespace wagner {
namespace {

// The kernel clears each page when it is first touched.
constexpr double fresh_byte_ns = 0.15;

Amount chance_of_any(Amount expected) {
  return -std::expm1(-expected);
}

// Two rounds agree when their least root values do, and those are spread geometrically. They also
// agree, uselessly, when they draw the same constants.
Odds pollard_odds(const Setting& setting, const ConstantSpace& space) {
  const Plan& plan = setting.plan;
  const int uncontrolled = setting.shape.bits - plan.lists.back().zero_bits;
  const Amount useful =
      std::tanh(power_of_two(setting.geometry.back().log2_entries - uncontrolled - 1));
  const Amount any = std::min(Amount{1}, useful + power_of_two(-space.bits()));
  const Amount runs =
      (mean_evaluations_per_root(CycleMethod::brent) / std::sqrt(any) + 1) * any / useful;
  return {.round_solutions = 1 / runs,
          .round_chance = 1 / runs,
          .rounds = INFINITY,
          .chance = chance_of_any(useful * power_of_two(2 * space.bits() - 1)),
          .expected_runs = runs,
          .rounds_in_epoch = INFINITY,
          .is_pollard = true};
}

Odds odds_of(const Setting& setting, Wanted wanted) {
  const Plan& plan = setting.plan;
  const Shape& shape = setting.shape;
  const ConstantSpace space(plan, shape);
  if (plan.method == Method::pollard) return pollard_odds(setting, space);
  Odds odds;
  odds.round_solutions =
      power_of_two(setting.geometry.back().log2_entries + plan.lists.back().zero_bits -
                   shape.uniform_bits.value_or(shape.bits));
  odds.round_chance = chance_of_any(odds.round_solutions);
  odds.rounds = power_of_two(space.bits()) * shape.instances;
  odds.rounds_in_epoch = power_of_two(space.round_bits());
  odds.chance = chance_of_any(odds.round_solutions * odds.rounds);
  odds.expected_runs = wanted ? std::min(odds.rounds, odds.chance / odds.round_chance +
                                                          (*wanted - 1) / odds.round_solutions)
                              : odds.rounds;
  return odds;
}

void add_times(const Setting& setting, Wanted wanted, Cost& cost) {
  const Odds& odds = cost.odds;
  const int workers = cost.footprint.sizing.workers;
  const Amount epochs = std::max(Amount{1}, odds.expected_runs / odds.rounds_in_epoch);
  for (const int list : steps_of(setting, false)) {
    const bool is_setup = setting.geometry[list].is_setup;
    const StepTime time = time_step(setting, list, workers, !is_setup && odds.expected_runs > 2);
    Amount count = is_setup ? epochs : odds.expected_runs;
    if (list == setting.plan.root() && wanted && !odds.is_pollard) {
      // The root stops with the part that completes the answer.
      const Amount one_part =
          power_of_two(-setting.plan.lists[setting.plan.lists[list].left].layout.part_bits);
      count = std::min(count, *wanted / odds.round_solutions + one_part);
    }
    (is_setup ? cost.setup_seconds : cost.round_seconds) += time.seconds;
    cost.expected_seconds += count * time.seconds;
    cost.operations += count * time.operations;
    cost.disk_bytes += count * time.disk_bytes;
    cost.network_bytes += count * time.network_bytes;
    cost.steps.push_back({list, is_setup ? Phase::setup : Phase::round, time});
  }
}

// The search of each subtree stops halfway through its last step, on average.
void add_recovery(const Setting& setting, const Layout& known, Amount times, Cost& cost) {
  for (const int list : steps_of(setting, false)) {
    StepTime time = time_step(setting, list, cost.footprint.sizing.workers, false);
    Amount share = list == setting.plan.root() ? 0.5 : 1;
    // Known bits of the positions shrink every list, but the leaves are still enumerated.
    if (known.representation == Representation::compressed) {
      share *= setting.geometry[list].level == 0 ? 0.6 : power_of_two(-known.position_bits);
    }
    time.seconds *= share;
    cost.recovery_seconds += time.seconds;
    cost.expected_seconds += times * time.seconds;
    cost.operations += times * share * time.operations;
    cost.disk_bytes += times * share * time.disk_bytes;
    cost.network_bytes += times * share * time.network_bytes;
    cost.steps.push_back({list, Phase::recovery, time});
  }
}

}  // namespace

// A cycle closes after n steps with a chance that grows as n^2.
double Odds::chance_after(Amount done) const {
  const Amount expected =
      is_pollard ? std::pow(done / expected_runs, 2) * M_PI / 4 : done * round_solutions;
  return static_cast<double>(chance_of_any(expected));
}

Amount Odds::rounds_for(double wanted_chance) const {
  const Amount expected = -std::log1p(-wanted_chance);
  if (is_pollard) return expected_runs * std::sqrt(expected * 4 / M_PI);
  return std::clamp(std::ceil(expected / round_solutions), Amount{1}, rounds);
}

Amount Cost::seconds_for(Amount rounds) const {
  return setup_seconds * std::max(Amount{1}, rounds / odds.rounds_in_epoch) +
         rounds * round_seconds + recovery_seconds;
}

Cost price(const Plan& plan, const Shape& shape, const Site& site, Wanted wanted) {
  std::deque<Plan> recoveries;
  std::vector<Setting> phases{Setting(plan, shape, site)};
  const List& root = plan.lists.back();
  if (plan.needs_recovery()) {
    const bool is_pollard = plan.method == Method::pollard;
    for (const int top :
         {is_pollard ? plan.root() : root.left, is_pollard ? plan.root() : root.right}) {
      phases.emplace_back(recoveries.emplace_back(recovery_plan(plan, top, shape.bits)), shape,
                          site);
    }
  }
  Cost cost{.odds = odds_of(phases[0], wanted), .footprint = footprint_of(phases)};
  add_times(phases[0], wanted, cost);
  for (size_t phase = 1; phase < phases.size(); ++phase) {
    add_recovery(phases[phase],
                 plan.method == Method::pollard ? Layout{} : plan.lists[root.left].layout,
                 wanted.value_or(1) * cost.odds.chance, cost);
  }
  const Amount fresh_seconds =
      cost.footprint.ram_list_bytes * fresh_byte_ns * 1e-9 / site.all_cores();
  cost.setup_seconds += fresh_seconds;
  cost.expected_seconds += fresh_seconds;
  return cost;
}

Amount reference_seconds(const Plan& plan, const Shape& shape, Wanted wanted, Odds& odds) {
  static const Site reference{.unlimited = true};
  const Setting setting(plan, shape, reference);
  Cost cost{.odds = odds_of(setting, wanted)};
  add_times(setting, wanted, cost);
  odds = cost.odds;
  return cost.expected_seconds;
}

bool fits(const Footprint& footprint, const Site& site) {
  return site.unlimited ||
         (footprint.memory_bytes <= site.memory_bytes &&
          footprint.storage_bytes <= static_cast<Amount>(site.nodes) * site.disk_bytes);
}

std::optional<std::string> shortfall(const Footprint& footprint, const Site& site) {
  if (fits(footprint, site)) return std::nullopt;
  std::string text;
  const auto add = [&](const char* what, Amount needed, Amount given) {
    if (needed <= given) return;
    text +=
        fmt::format("{}{} of {}, which is {} more than the {} given", text.empty() ? "" : ", and ",
                    format_bytes(needed), what, format_bytes(needed - given), format_bytes(given));
  };
  add(site.nodes > 1 ? "memory on each node" : "memory", footprint.memory_bytes, site.memory_bytes);
  add("storage", footprint.storage_bytes, static_cast<Amount>(site.nodes) * site.disk_bytes);
  return text;
}

double log2_solutions(const Shape& shape) {
  if (shape.height > 0) return 1 + std::log2(static_cast<double>(shape.instances));
  double choices = 0;
  for (size_t block = 0; block < shape.blocks.size(); ++block) {
    choices += log2_size({block, 0, shape.blocks[block].size, shape.blocks[block].picks});
    if (shape.distinct) choices -= std::log2(static_cast<double>(block + 1));
  }
  return choices - shape.uniform_bits.value_or(shape.bits);
}

}  // namespace wagner
