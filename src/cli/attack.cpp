#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <nlohmann/json.hpp>

#include "attack/resume.hpp"
#include "base/text.hpp"
#include "base/toml.hpp"
#include "base/units.hpp"
#include "cli/attack_options.hpp"
#include "cli/claims.hpp"
#include "plan/pins.hpp"
#include "problems/kinds.hpp"

namespace wagner::cli {
namespace {

constexpr size_t most_solutions_shown = 20;

struct AttackArguments {
  std::string config;
  std::vector<std::string> overrides;
  std::optional<std::string> site;
  StoreChoice store;
  std::optional<Wanted> wanted;
  RunOptions run;
  bool json = false;
};

Json attack_json(const Run& run, const Problem& problem, const AttackResult& result) {
  const AttackState& state = result.state;
  Json report{{"status", name_of(result.outcome)},
              {"seconds", run.seconds()},
              {"seed", run.seed()},
              {"run_dir", run.directory().string()},
              {"method", name_of(result.plan.method)},
              {"rounds", state.round},
              {"store_bytes_written", state.store_bytes_written},
              {"store_bytes_read", state.store_bytes_read},
              {"peak_store_bytes", state.peak_store_bytes},
              {"network_bytes_sent", state.network_bytes_sent},
              {"round_seconds", result.round_seconds ? Json(*result.round_seconds) : Json()},
              {"solutions", Json::array()},
              {"lists", Json::array()}};
  for (const Solution& solution : state.solutions) {
    report["solutions"].push_back(solution_json(problem, solution));
    report["solutions"].back().erase("values");
  }
  for (const auto& [place, list] : state.lists) {
    report["lists"].push_back({{"name", list.name},
                               {"entries", list.entries},
                               {"checksum", fmt::format("{:016x}", list.checksum)}});
  }
  return report;
}

std::string attack_text(const Run& run, const Problem& problem, const AttackResult& result) {
  const AttackState& state = result.state;
  const std::string effort = fmt::format(
      "{} round{} and {}", state.round, state.round == 1 ? "" : "s", format_seconds(run.seconds()));
  if (state.solutions.empty()) {
    return fmt::format(
        "No solution after {}. {}", effort,
        result.was_exhaustive
            ? "The search was exhaustive: there is none."
            : "The plan has no more rounds; larger lists or another method may find one.");
  }
  std::string text = state.solutions.size() == 1
                         ? fmt::format("Found {}, after {}.\n", problem.title(), effort)
                         : fmt::format("Found {} solutions after {}, each {}.\n",
                                       state.solutions.size(), effort, problem.title());
  for (const Solution& solution :
       std::span(state.solutions).first(std::min(most_solutions_shown, state.solutions.size()))) {
    text += fmt::format("\n  {:<17}{}\n", "positions", fmt::join(solution.positions, " "));
    for (auto [name, value] : problem.details(solution).fields) {
      std::ranges::replace(name, '_', ' ');
      text += fmt::format("  {:<17}{}\n", name, value);
    }
  }
  if (state.solutions.size() > most_solutions_shown)
    text += "\n  The others are in solutions.json.\n";
  if (result.outcome == Outcome::exhausted) text += "\nThe plan holds no more solutions.";
  return text + fmt::format("\nCheck it with:\n  wagner verify {}",
                            shell_quote((run.directory() / "solutions.json").string()));
}

ExitStatus attack(const World& world, const AttackArguments& arguments) {
  Run run(world, arguments.run, "attack");
  AttackRequest request{.store = arguments.store,
                        .wanted = arguments.wanted,
                        .has_time_limit = arguments.run.time_limit_seconds.has_value()};
  StatedProblem stated;
  world.together([&] {
    const Table config = read_toml(arguments.config, arguments.overrides);
    const Table problem = config.table("problem");
    if (const Kind& kind = kind_of(problem); kind.command != "attack") {
      problem.refuse_key("kind",
                         fmt::format("is {}, which 'wagner {}' solves", kind.name, kind.command));
    }
    refuse_unknown_tables(config);
    request.pins = config.table("plan");
    Pins::read(request.pins);
    if (arguments.site) request.site = read_site(*arguments.site);
    const auto note = [&](const std::string& line) {
      if (world.is_leader()) run.progress().warn(line);
    };
    stated = read_problem(
        problem, {wanted_of(run, request) == 1 ? Purpose::solve : Purpose::solve_all, note});
  });
  request.problem = stated.table;
  if (arguments.site && !request.store.capacity_bytes) {
    request.store.capacity_bytes = request.site.disk_bytes * run.resources().machines;
  }
  const AttackResult result = run_attack(run, *stated.problem, request);
  if (arguments.json) {
    print_json(world, attack_json(run, *stated.problem, result));
  } else if (result.outcome != Outcome::stopped) {
    print(world, attack_text(run, *stated.problem, result));
  }
  const bool found_some = result.outcome == Outcome::exhausted && !result.state.solutions.empty();
  return found_some ? ExitStatus::done : exit_status_of(result.outcome);
}

void declare_attack(Command command) {
  const auto arguments = std::make_shared<AttackArguments>();
  command.required("CONFIG", arguments->config, "The problem, and what is pinned of its plan")
      .overrides(arguments->overrides);
  declare_solutions_option(command, arguments->wanted);
  declare_store_options(command, arguments->store);
  command.text("--site", "FILE", arguments->site, "Plan with this site's speeds and disk size")
      .run_options(arguments->run)
      .json_flag(arguments->json)
      .examples(
          "  wagner attack config/fsb48.toml\n"
          "  mpiexec -n 2 wagner attack config/fsb48.toml --memory 1GiB --store /scratch --run-dir "
          "runs/a")
      .on_all_ranks([arguments](const World& world) { return attack(world, *arguments); });
}

const Registration attack_command(10, "attack", "Solve a problem, or resume doing so",
                                  declare_attack);

}  // namespace
}  // namespace wagner::cli
