#include "cli/attack_kinds.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "base/toml.hpp"
#include "base/units.hpp"
#include "cli/attack_options.hpp"
#include "collide/collision_plan.hpp"
#include "plan/describe.hpp"
#include "plan/plan_file.hpp"
#include "plan/planner.hpp"
#include "problems/kinds.hpp"

namespace wagner::cli {
namespace {

StatedProblem read_noting(const Table& table, Purpose purpose) {
  return read_problem(table, {purpose, [](const std::string& line) {
                                std::fprintf(stderr, "warning: %s\n", line.c_str());
                              }});
}

// Whatever a solution states beside its positions must follow from them.
Verdict verify_row(const Problem& problem, const Table& row) {
  if (!row.has("positions") || !row.json().at("positions").is_array())
    row.refuse_key("positions", "must be an array of numbers");
  Solution solution{.instance = row.has("instance")
                                    ? static_cast<uint64_t>(row.integer("instance", 0, INT64_MAX))
                                    : 0};
  for (const Json& position : row.json().at("positions")) {
    if (!position.is_number_integer()) row.refuse_key("positions", "must hold whole numbers");
    if (!position.is_number_unsigned())
      return Verdict::failed(fmt::format("position {} is out of range", position.dump()));
    solution.positions.push_back(position);
  }
  Verdict verdict = problem.verify(solution);
  if (!verdict.valid) return verdict;
  const Json expected = solution_json(problem, solution);
  // The values of an unordered solution may be listed in any order too.
  const auto comparable = [](Json value) {
    if (value.is_array()) std::sort(value.begin(), value.end());
    return lower_case(value.dump());
  };
  for (const auto& [key, value] : expected.items()) {
    if (row.has(key) && comparable(row.json().at(key)) != comparable(value)) {
      return Verdict::failed(
          fmt::format("the positions are a solution, but '{}' is not what follows from them", key));
    }
  }
  return verdict;
}

Verdict verify_attack_document(const Table& table, const Table& document) {
  const auto problem = read_noting(table, Purpose::verify).problem;
  const std::vector<InputFile> inputs = problem->inputs();
  const std::vector<Table> stated = document.tables("inputs");
  for (size_t file = 0; file < stated.size() && table.json() == document.table("problem").json();
       ++file) {
    if (file < inputs.size() && inputs[file].sha256 == lower_case(stated[file].text("sha256")))
      continue;
    return Verdict::failed(fmt::format("{} has another SHA-256 than the file that was attacked",
                                       stated[file].text("file")));
  }
  const std::vector<Table> rows = document.tables("solutions");
  if (rows.empty()) return Verdict::failed("the file holds no solution");
  std::string first;
  for (size_t number = 0; number < rows.size(); ++number) {
    Verdict verdict = verify_row(*problem, rows[number]);
    if (rows.size() == 1) return verdict;
    if (!verdict.valid)
      return Verdict::failed(fmt::format("solution {}: {}", number + 1, verdict.text));
    if (number == 0) first = verdict.text;
  }
  return Verdict::proved(fmt::format("all {} solutions; the first is {}", rows.size(), first));
}

Verdict verify_typed_positions(const Table& table, const std::string& text,
                               const std::string& file_name) {
  const auto problem = read_noting(table, Purpose::verify).problem;
  return problem->verify(problem->read_typed(text, file_name));
}

void add_generic_cost(int variant, const Site& site, std::string& text, Json& figures) {
  const CollisionCost generic = price_generic_fsb_collision(variant, site);
  text += fmt::format(
      "\n\nThis attack breaks the compression function of FSB{0}, with a free chaining value; it "
      "gives no\n"
      "collision of the hash. The generic search (wagner collide) breaks the {0}-bit hash itself, "
      "with\n"
      "2^{1:.1f} evaluations in about {2} and next to no memory.",
      variant, std::log2(generic.evaluations), format_seconds(generic.seconds()));
  figures["breaks"] = "compression function";
  figures["generic"] = {{"breaks", "hash"},
                        {"log2_operations", std::log2(generic.evaluations)},
                        {"expected_seconds", generic.seconds()}};
}

Priced price_fitting_attack(const Table& config, const Site& site) {
  PricedAttack attack = price_attack(config, site, 1);
  if (attack.refusal) throw Error(*attack.refusal);
  return std::move(attack.priced);
}

const bool attack_kinds_are_registered = [] {
  for (const std::string& name : problem_kinds()) {
    const KindRegistration registration(
        {name, verify_attack_document, verify_typed_positions, price_fitting_attack});
  }
  return true;
}();

}  // namespace

PricedAttack price_attack(const Table& config, const Site& site, Wanted wanted) {
  refuse_unknown_tables(config);
  const Pins pins = Pins::read(config.table("plan"));
  const StatedProblem stated = read_noting(config.table("problem"), Purpose::price);
  const Shape& shape = stated.problem->shape();
  const PricedPlan plan = choose_plan(shape, site, pins, wanted);
  const std::string where = fmt::format(
      "{}: {} node{} of {} core{}, {}", site.name, site.nodes, site.nodes == 1 ? "" : "s",
      site.cores, site.cores == 1 ? "" : "s",
      site.unlimited ? "with unlimited memory"
                     : fmt::format("each with {} of memory and {} of storage",
                                   format_bytes(site.memory_bytes), format_bytes(site.disk_bytes)));
  std::string text = fmt::format("Problem: {}\nSite: {}\n{}", stated.problem->title(), where,
                                 plan_report(plan, shape, site));
  Json figures = plan_figures(plan, shape, site);
  if (stated.table.has("variant") && is_collision(shape))
    add_generic_cost(stated.table.json().at("variant"), site, text, figures);
  PricedAttack attack{{text, Table(figures, {"the plan"})},
                      to_toml({{"problem", stated.table.json()}, {"plan", plan_table(plan.plan)}})};
  try {
    require_fit(plan, shape, site, pins, wanted);
  } catch (const Error& error) {
    attack.refusal = error;
  }
  return attack;
}

}  // namespace wagner::cli
