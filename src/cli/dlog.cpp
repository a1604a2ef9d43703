#include <cmath>
#include <memory>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "base/toml.hpp"
#include "base/units.hpp"
#include "cli/claims.hpp"
#include "cli/command.hpp"
#include "dlog/forecast.hpp"
#include "dlog/solve.hpp"
#include "rho/search_shape.hpp"

namespace wagner::cli {
namespace {

struct DlogRequest {
  std::string config;
  std::vector<std::string> overrides;
  std::vector<std::string> merged;
  std::optional<uint64_t> trail_bits;
  RunOptions options;
  bool json = false;
};

dlog::Config read_dlog_config(const DlogRequest& request) {
  const Table tables = read_toml(request.config, request.overrides);
  const Table problem = tables.table("problem");
  if (const Kind& kind = kind_of(problem); kind.command != "dlog") {
    problem.refuse_key("kind", "is not ecdlp; run 'wagner " + kind.command + "' on it");
  }
  dlog::Config config = dlog::read_config(tables);
  if (request.trail_bits) config.trail_bits = request.trail_bits;
  return config;
}

ExitStatus run_dlog(const World& world, const DlogRequest& request) {
  std::optional<dlog::Config> config;
  world.together([&] { config = read_dlog_config(request); });
  Run run(world, request.options, "dlog");
  const dlog::Solution solution =
      dlog::solve(run, *config, {request.merged.begin(), request.merged.end()});
  const Outcome outcome = solution.log ? Outcome::solved : Outcome::stopped;
  run.end(outcome);
  if (request.json) {
    print_json(world, {{"status", name_of(outcome)},
                       {"log", solution.log ? Json(solution.log->get_str()) : Json()},
                       {"iterations", solution.steps},
                       {"expected_iterations", solution.expected_steps},
                       {"points", solution.points},
                       {"merged_points", solution.merged_points},
                       {"seconds", run.seconds()},
                       {"seed", run.seed()},
                       {"run_dir", run.directory().string()}});
  } else if (solution.log) {
    print(world, fmt::format("Q = {} * P\nVerified, after {} steps in {}. Saved in {}",
                             solution.log->get_str(), format_count(solution.steps),
                             format_seconds(run.seconds()),
                             (run.directory() / "solutions.json").string()));
  }
  return exit_status_of(outcome);
}

void declare_dlog(Command command) {
  const auto request = std::make_shared<DlogRequest>();
  command.required("CONFIG", request->config, "A problem of kind ecdlp; see config/ecdlp/")
      .texts("--merge", "PATH", request->merged,
             "Also use the points of another run: its directory, or a file of points")
      .number("--trail-bits", request->trail_bits, 0, dlog::most_trail_bits,
              "Trails of about 2^N steps; runs that share points need the same (default: chosen)")
      .overrides(request->overrides)
      .run_options(request->options)
      .json_flag(request->json)
      .examples(
          "  wagner dlog config/ecdlp/example.toml\n"
          "  mpiexec -n 4 wagner dlog config/ecdlp/eccp-79.toml --run-dir runs/a --merge runs/b")
      .on_all_ranks([request](const World& world) { return run_dlog(world, *request); });
}

Verdict verify_logs(const Table& table, const Table& document) {
  const dlog::Problem problem = dlog::read_problem(table);
  Verdict verdict = Verdict::failed("the file holds no solution");
  for (const Table& solution : document.tables("solutions")) {
    verdict = dlog::verify_log(problem, dlog::read_number(solution, "log"));
    if (!verdict.valid) break;
  }
  return verdict;
}

Verdict verify_typed_log(const Table& table, const std::string& text,
                         const std::string& file_name) {
  const dlog::Problem problem = dlog::read_problem(table);
  const std::optional<curves::Integer> log = curves::parse_integer(text);
  if (!log) {
    refuse("{} must hold the logarithm alone, in decimal or with 0x, not '{}'", file_name,
           excerpt(trim(text)));
  }
  return dlog::verify_log(problem, *log);
}

Priced price_dlog(const Table& config, const Site& site) {
  const dlog::Forecast forecast = dlog::forecast(dlog::read_config(config), site);
  const auto bytes = [](double count) {
    return count < 0x1p63 ? Json(static_cast<uint64_t>(count)) : Json(count);
  };
  return {forecast.text,
          Table({{"expected_runs", 1},
                 {"expected_iterations", forecast.steps},
                 {"iterations_per_core_second", forecast.steps_per_core_second},
                 {"expected_seconds", forecast.seconds},
                 {"list_bytes", bytes(forecast.storage_bytes)},
                 {"storage_bytes", bytes(forecast.storage_bytes)},
                 {"memory_bytes", bytes(forecast.node_memory_bytes)},
                 {"log2_operations", std::log2(forecast.steps)},
                 {"log2_memory", std::log2(1 + forecast.storage_bytes)},
                 {"checkpoint_seconds", std::min(longest_stretch_seconds, forecast.seconds)},
                 {"rebuild_seconds", 0}},
                {})};
}

const Registration dlog_command(90, "dlog", "Compute an elliptic-curve discrete logarithm",
                                declare_dlog);
const KindRegistration ecdlp_kind({"ecdlp", verify_logs, verify_typed_log, price_dlog, "dlog"});

}  // namespace
}  // namespace wagner::cli
