#include "collide/collision_plan.hpp"

#include <algorithm>
#include <cmath>
#include <ctime>
#include <nlohmann/json.hpp>

#include "collide/hash_walk.hpp"
#include "rho/point_table.hpp"
#include "rho/search_shape.hpp"

namespace wagner {
namespace {

// Unlike the clock on the wall, this does not count what else a login node is doing.
double thread_seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

double measure_evaluations_per_second(const TruncatedHash& hash, size_t lanes, double seconds) {
  const HashWalk walk(hash);
  const auto walker = walk.walker(walk.rules_near(1 << 20), lanes, Random(0));
  std::vector<DistinguishedPoint> ends;
  walker->advance(1, ends);
  const double start = thread_seconds();
  uint64_t evaluations = 0;
  do {
    ends.clear();
    evaluations += walker->advance(1024 / lanes, ends);
  } while (thread_seconds() < start + seconds);
  return static_cast<double>(evaluations) / (thread_seconds() - start);
}

}  // namespace

std::optional<CycleMethod> CollisionPlan::cycle_method() const {
  if (method == "parallel") return std::nullopt;
  return method == "floyd" ? CycleMethod::floyd : CycleMethod::brent;
}

CollisionPlan read_collision_plan(const Table& plan) {
  plan.allow_only({"method", "trail_bits"});
  CollisionPlan read;
  if (plan.has("method")) {
    std::vector<std::string> methods = CollisionPlan::methods();
    methods.emplace_back("auto");
    if (const auto method = plan.choice("method", methods); method != "auto") read.method = method;
  }
  if (plan.has("trail_bits")) {
    read.trail_bits = plan.integer("trail_bits", 0, CollisionPlan::most_trail_bits);
    if (read.cycle_method()) plan.refuse_key("trail_bits", "is for the parallel method; remove it");
  }
  return read;
}

double cycle_evaluations(CycleMethod method, int bits) {
  return mean_evaluations_per_root(method) * std::exp2(bits / 2.0);
}

Json CollisionCost::figures() const {
  return {{"expected_runs", 1},
          {"list_bytes", 0},
          {"storage_bytes", 0},
          {"memory_bytes", memory_bytes},
          {"expected_seconds", seconds()},
          {"log2_operations", std::log2(evaluations)},
          {"log2_memory", std::log2(std::max<uint64_t>(table_bytes, 64))},
          {"checkpoint_seconds", std::min(seconds(), longest_stretch_seconds)},
          {"rebuild_seconds", 0},
          {"expected_evaluations", evaluations},
          {"core_evaluations_per_second", core_evaluations_per_second},
          {"point_file_bytes", point_file_bytes}};
}

CollisionCost price_collision(const TruncatedHash& hash, const CollisionPlan& plan,
                              const Site& site, double measuring_seconds) {
  if (const auto method = plan.cycle_method()) {
    return {
        .evaluations = cycle_evaluations(*method, hash.problem().bits),
        .core_evaluations_per_second = measure_evaluations_per_second(hash, 1, measuring_seconds),
        .memory_bytes = std::min(site.memory_bytes, rank_program_bytes)};
  }
  const HashWalk walk(hash);
  std::optional<TrailRules> rules;
  if (plan.trail_bits) rules = walk.rules_near(std::exp2(*plan.trail_bits));
  const auto threads = static_cast<uint64_t>(std::max(1, site.cores / site.ranks));
  const SearchShape shape =
      shape_search(walk, {site.all_ranks(), threads, site.memory_bytes / site.ranks}, rules);
  const uint64_t table_bytes = shape.table_slots * sizeof(StoredPoint) * site.ranks;
  constexpr double file_bytes_per_point = 512.0 / 30;
  return {
      .evaluations = shape.expected_steps,
      .cores = site.all_ranks() * threads,
      .core_evaluations_per_second =
          measure_evaluations_per_second(hash, shape.lanes, measuring_seconds),
      .table_bytes = table_bytes,
      .memory_bytes = std::min(site.memory_bytes, table_bytes + site.ranks * rank_program_bytes),
      .point_file_bytes = static_cast<uint64_t>(shape.expected_points * file_bytes_per_point)};
}

CollisionCost price_generic_fsb_collision(int variant, const Site& site) {
  // An evaluation costs nearly the same however many bits of it are kept.
  const TruncatedHash hash(
      {NamedHash::fsb(variant), std::min(variant, CollisionProblem::most_searched_bits)});
  return {.evaluations = birthday_evaluations(variant),
          .cores = site.all_cores(),
          .core_evaluations_per_second = measure_evaluations_per_second(
              hash, TruncatedHash::most_lanes, usual_measuring_seconds)};
}

}  // namespace wagner
