#include "dlog/forecast.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/stopwatch.hpp"
#include "base/units.hpp"
#include "rho/point_table.hpp"
#include "rho/search_shape.hpp"

namespace wagner::dlog {
namespace {

constexpr double measuring_seconds = 0.25;

SearchShape shape_on(const Site& site, const CurveWalk& walk, const Config& config) {
  const auto ranks = static_cast<uint64_t>(site.ranks);
  const SearchBudget budget{site.all_ranks(), std::max<uint64_t>(site.cores / ranks, 1),
                            site.memory_bytes / ranks};
  const auto bits = config.trail_bits ? config.trail_bits : config.customary_trail_bits();
  if (!bits) return shape_search(walk, budget);
  return shape_search(walk, budget, walk.rules_near(std::exp2(*bits)));
}

void add_searches(Forecast& forecast, const CurveWalk& walk, int count, const Config& config,
                  const Site& site) {
  const SearchShape shape = shape_on(site, walk, config);
  const double rate = measure_steps_per_second(walk, shape.rules, measuring_seconds);
  const double point_bytes = shape.expected_points * sizeof(StoredPoint);
  forecast.steps += count * shape.expected_steps;
  forecast.seconds += count * shape.expected_steps / rate / static_cast<double>(site.all_cores());
  forecast.steps_per_core_second = rate;
  forecast.storage_bytes += count * point_bytes;
  const double table_bytes =
      static_cast<double>(shape.table_slots * sizeof(StoredPoint)) * site.all_ranks();
  forecast.table_bytes = std::max(forecast.table_bytes, table_bytes);

  forecast.text += fmt::format(
      "{} in a group of {}-bit prime order, with {}\n"
      "  steps       2^{:.2f} expected\n"
      "  trails      2^{:.2f} steps each\n"
      "  points      {}, taking {}\n"
      "  measured    {} steps a second on one core of this machine\n"
      "  core time   {}\n",
      count == 1 ? "One search" : fmt::format("{} searches, each", count),
      curves::bit_length(walk.instance().order), walk.description(),
      std::log2(shape.expected_steps), std::log2(shape.rules.mean_steps),
      format_count(shape.expected_points), format_bytes(point_bytes), format_count(rate),
      format_seconds(shape.expected_steps / rate));
  if (point_bytes > table_bytes) {
    forecast.text += fmt::format(
        "  The table holds only {}, and the prediction needs all points. Add nodes or memory, or "
        "raise plan.trail_bits.\n",
        format_bytes(table_bytes));
  }
}

}  // namespace

double measure_steps_per_second(const CurveWalk& walk, const TrailRules& rules, double seconds) {
  const std::unique_ptr<Walker> walker = walk.walker(rules, walk.full_lanes(), Random(0));
  std::vector<DistinguishedPoint> ends;
  walker->advance(1, ends);
  uint64_t steps = 0;
  const Stopwatch watch;
  do {
    ends.clear();
    steps += walker->advance(8, ends);
  } while (watch.seconds() < seconds);
  return static_cast<double>(steps) / watch.seconds();
}

Forecast forecast(const Config& config, const Site& site) {
  const Problem& problem = config.problem;
  const PohligHellman split(problem);
  Forecast result{fmt::format("A logarithm on {}\n", problem.name.empty()
                                                         ? problem.instance.curve.equation()
                                                         : problem.name)};
  for (const auto& [prime, exponent] : split.powers()) {
    if (!needs_walk(prime)) {
      result.steps += 2 * exponent * std::sqrt(prime.get_d());
      continue;
    }
    // A digit's target follows from the digits before it. Any other is as fast to walk to.
    const Point generator = split.generator(prime);
    const auto walk = choose_walk({problem.instance.curve, prime, generator, generator});
    add_searches(result, *walk, exponent, config, site);
  }
  result.node_memory_bytes = std::min(
      result.table_bytes / site.nodes + static_cast<double>(site.ranks * rank_program_bytes),
      static_cast<double>(site.memory_bytes));
  if (split.search_count() == 0) {
    result.text += "The order has only small factors, so the logarithm takes a moment.\n";
  } else {
    result.text +=
        fmt::format("Predicted: {} on {} ({} cores). One search in 23 takes over twice its mean.\n",
                    format_seconds(result.seconds), site.name, site.all_cores());
  }
  return result;
}

}  // namespace wagner::dlog
