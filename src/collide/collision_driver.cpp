#include "collide/collision_driver.hpp"

#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "base/units.hpp"
#include "collide/cycle_collider.hpp"
#include "collide/hash_walk.hpp"
#include "rho/search_driver.hpp"
#include "rho/search_meter.hpp"
#include "run/stop.hpp"

namespace wagner {
namespace {

constexpr const char* search_title = "walking";
constexpr const char* search_unit = "hashes";

CollisionResult search_in_parallel(Run& run, const HashWalk& walk, SearchRequest request) {
  request.save_checkpoint = [&] { run.save_checkpoint(Json::object()); };
  const SearchResult found = run_point_search(run, walk, request);
  if (!found.answer) return {.evaluations = found.steps};
  return {HashWalk::messages_of(*found.answer), found.steps};
}

CollisionResult search_for_cycle(Run& run, const TruncatedHash& hash, CycleMethod method,
                                 const Table& checkpoint) {
  constexpr uint64_t evaluations_between_looks = 1 << 15;
  CycleCollider collider(hash, method, run.seed());
  if (checkpoint.has("cycle")) collider.restore(checkpoint.table("cycle"));
  const double expected = cycle_evaluations(method, hash.problem().bits);
  run.progress().say(fmt::format("Expecting {} hashes on one thread", format_count(expected)));
  // The meter's law for the chance is that of the first repeat, which is near enough here.
  SearchMeter meter(run, search_title, search_unit, expected, collider.evaluations());
  std::optional<MessagePair> messages;
  do {
    const uint64_t before = collider.evaluations();
    do {
      messages = collider.advance(evaluations_between_looks);
      meter.show(collider.evaluations());
    } while (!messages && !stop_requested() && !meter.stretch_is_over());
    if (!messages) run.save_checkpoint({{"cycle", collider.state()}});
    meter.end_stretch({.list = "search", .entries_in = collider.evaluations() - before},
                      collider.evaluations(), messages.has_value());
  } while (!messages && !stop_requested());
  return {messages, collider.evaluations()};
}

void record_prediction(Run& run, const TruncatedHash& hash, const CollisionPlan& plan) {
  const auto ranks = static_cast<uint64_t>(run.world().ranks());
  const Resources& share = run.resources();
  const int node_ranks = run.world().local_ranks();
  const Site site{.nodes = std::max<uint64_t>(1, ranks / node_ranks),
                  .ranks = node_ranks,
                  .cores = node_ranks * share.threads,
                  .memory_bytes = node_ranks * share.memory_bytes};
  constexpr double brief_seconds = 0.002;
  run.record_prediction(price_collision(hash, plan, site, brief_seconds).figures());
}

}  // namespace

CollisionResult find_collision(Run& run, const CollisionProblem& problem, CollisionPlan plan,
                               const std::vector<std::filesystem::path>& merged) {
  const auto method = plan.cycle_method();
  if (method && run.world().ranks() > 1) {
    refuse("{} uses one thread; start one rank, or use --method parallel", plan.method);
  }
  if (method && (plan.trail_bits || !merged.empty())) {
    refuse("--trail-bits and --merge are for --method parallel, not {}", plan.method);
  }
  run.require_same("problem", problem.json());
  run.require_same("plan", {{"method", plan.method}});
  const TruncatedHash hash(problem);
  const HashWalk walk(hash);
  const SearchRequest request{.title = search_title,
                              .step_unit = search_unit,
                              .merged = merged,
                              .trail_bits = plan.trail_bits};
  if (!method) plan.trail_bits = check_point_search(run, walk, request).criterion;

  run.begin({{"problem", problem.json()}, {"plan", {{"method", plan.method}}}});
  run.progress().say(fmt::format("Searching for a collision on {}, by the {} method",
                                 problem.title(), plan.method));
  if (run.world().is_leader()) record_prediction(run, hash, plan);
  const Json state = run.load_checkpoint();
  const Table checkpoint(state.is_null() ? Json::object() : state,
                         {(run.directory() / "checkpoint").string(), {}, {}});

  CollisionResult result;
  if (checkpoint.has("answer")) {
    result = {HashWalk::messages_of(checkpoint.text("answer")),
              static_cast<uint64_t>(checkpoint.integer("evaluations", 0, INT64_MAX))};
  } else {
    result = method ? search_for_cycle(run, hash, *method, checkpoint)
                    : search_in_parallel(run, walk, request);
  }
  if (!result.messages) return result;
  if (const Verdict verdict = verify_collision(problem, *result.messages); !verdict.valid) {
    fault("the search's answer is wrong ({}); check this machine's memory", verdict.text);
  }
  run.save_checkpoint(
      {{"answer", HashWalk::answer_of(*result.messages)}, {"evaluations", result.evaluations}});
  return result;
}

}  // namespace wagner
