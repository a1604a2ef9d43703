#include "cli/collide_config.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/units.hpp"
#include "cli/claims.hpp"
#include "collide/collision_verifier.hpp"
#include "run/run.hpp"

namespace wagner::cli {
namespace {

Priced price_collision_config(const Table& tables, const Site& site) {
  const CollisionConfig config = read_collision_config(tables);
  const CollisionCost cost = price_collision(TruncatedHash(config.problem), config.plan, site);
  std::string text = fmt::format(
      "A collision on {}, by the {} method\n"
      "Predicted for {}:\n"
      "  evaluations  2^{:.1f} on average\n"
      "  rate         {:.1f} M/s on each of {} cores, as measured on one core here\n"
      "  time         {} on average\n",
      config.problem.title(), config.plan.method, site.name, std::log2(cost.evaluations),
      cost.core_evaluations_per_second / 1e6, cost.cores, format_seconds(cost.seconds()));
  if (!config.plan.cycle_method()) {
    text += fmt::format("  table        {} on each node\n  points       {} in the run directory\n",
                        format_bytes(cost.table_bytes), format_bytes(cost.point_file_bytes));
  }
  Json figures = cost.figures();
  figures.update({{"method", config.plan.method}, {"breaks", config.problem.title()}});
  return {text, Table(figures, {"the plan", {}, {}})};
}

const KindRegistration collision_kind(
    {.name = "collision",
     .verify_document =
         [](const Table& problem, const Table& document) {
           return verify_collision_document(read_collision_problem(problem), document);
         },
     .verify_typed =
         [](const Table& problem, const std::string& text, const std::string& file_name) {
           return verify_typed_collision(read_collision_problem(problem), text, file_name);
         },
     .price = price_collision_config,
     .command = "collide"});

}  // namespace

CollisionConfig read_collision_config(const Table& config, const CollisionPlan& earlier) {
  const Table problem = config.table("problem");
  if (const Kind& kind = kind_of(problem); kind.command != "collide") {
    problem.refuse_key("kind",
                       fmt::format("is {}, which 'wagner {}' solves", kind.name, kind.command));
  }
  refuse_unknown_tables(config);
  CollisionConfig read{read_collision_problem(problem), read_collision_plan(config.table("plan"))};
  if (!config.table("plan").has("method")) read.plan.method = earlier.method;
  return read;
}

}  // namespace wagner::cli
