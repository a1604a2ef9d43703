#include "attack/resume.hpp"

#include <nlohmann/json.hpp>

#include "plan/plan_file.hpp"
#include "plan/planner.hpp"
#include "run/difference.hpp"

namespace wagner {
namespace {

Json wanted_json(Wanted wanted) {
  return wanted ? Json(*wanted) : Json("all");
}

Json digests_of(const Problem& problem) {
  Json digests = Json::array();
  for (const InputFile& file : problem.inputs()) digests.push_back(file.sha256);
  return digests;
}

// Input files may move, so they are compared by their digests.
Json without_paths(Json problem) {
  problem.erase("lists");
  problem.erase("file");
  return problem;
}

void require_no_difference(const Run& run, const std::string& name, const Json& stored,
                           const Json& wanted) {
  if (const auto difference = first_difference(name, stored, wanted)) {
    refuse("{} holds another run: {}. Ask for the same, or use a new --run-dir",
           run.directory().string(), *difference);
  }
}

// A pin must be one that the run began with, or agree with what the planner chose.
void require_same_plan(const Run& run, const Table& stored, const Table& asked) {
  const Pins pins = Pins::read(asked);
  if (asked.has("list")) {
    require_no_difference(run, "plan", stored.table("plan").json(), plan_table(read_plan(pins)));
    return;
  }
  const Json chosen = stored.table("pins").json();
  Json wanted = chosen;
  wanted.update(asked.json());
  wanted["method"] = pins.method ? Json(name_of(*pins.method)) : chosen.at("method");
  require_no_difference(run, "plan", chosen, wanted);
}

}  // namespace

Json attack_config(const Run& run, const Problem& problem, const AttackRequest& request,
                   const Plan& plan) {
  Json pins{{"list_bits", list_bits_of(plan, problem.shape())}};
  if (!request.pins.has("list")) pins.update(request.pins.json());
  pins["method"] = name_of(plan.method);
  return {{"attack",
           {{"solutions", wanted_json(wanted_of(run, request))},
            {"ranks", run.world().ranks()},
            {"sha256", digests_of(problem)}}},
          {"problem", request.problem.json()},
          {"pins", pins},
          {"plan", plan_table(plan)}};
}

Wanted wanted_of(const Run& run, const AttackRequest& request) {
  if (request.wanted || !run.stored_config()) return request.wanted.value_or(1);
  const Table stored = run.stored_config()->table("attack");
  if (stored.has("solutions") && stored.json().at("solutions") == "all") return std::nullopt;
  return stored.integer("solutions", 1, INT64_MAX);
}

void require_same_attack(const Run& run, const Problem& problem, const AttackRequest& request) {
  if (!run.stored_config()) return;
  const Table& stored = *run.stored_config();
  require_no_difference(run, "problem", without_paths(stored.table("problem").json()),
                        without_paths(request.problem.json()));
  const Table attack = stored.table("attack");
  require_no_difference(run, "the inputs' sha256", attack.json().value("sha256", Json::array()),
                        digests_of(problem));
  require_no_difference(run, "--solutions", attack.json().value("solutions", Json()),
                        wanted_json(wanted_of(run, request)));
  require_same_plan(run, stored, request.pins);
}

void require_same_ranks(const Run& run) {
  if (!run.stored_config()) return;
  const int64_t ranks = run.stored_config()->table("attack").integer("ranks", 1, INT32_MAX);
  if (ranks == run.world().ranks()) return;
  refuse(
      "{} has its lists in the stores of {} rank{}, not {}. Resume it with `mpiexec -n {}`, or use "
      "a new --run-dir",
      run.directory().string(), ranks, ranks == 1 ? "" : "s", run.world().ranks(), ranks);
}

}  // namespace wagner
