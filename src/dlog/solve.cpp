#include "dlog/solve.hpp"

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "rho/search_driver.hpp"

namespace wagner::dlog {
namespace {

std::optional<uint64_t> read_trail_bits(const Table& tables) {
  const Table plan = tables.table("plan");
  plan.allow_only({"trail_bits"});
  if (!plan.has("trail_bits")) return std::nullopt;
  return plan.integer("trail_bits", 0, most_trail_bits);
}

// Another run may not have reached this search yet.
std::vector<std::filesystem::path> holding(const std::string& name, const World& world,
                                           std::vector<std::filesystem::path> directories) {
  std::erase_if(directories, [&](const std::filesystem::path& directory) {
    return !world.any(world.is_leader() && std::filesystem::exists(directory / (name + ".points")));
  });
  return directories;
}

// Refuses before the run directory is made.
void check_first_search(Run& run, const PohligHellman& split, SearchRequest request) {
  run.world().on_leader([&] {
    for (const std::filesystem::path& place : request.merged) {
      if (split.search_count() > 1 && !std::filesystem::is_directory(place)) {
        refuse("--merge {}: this order takes several searches; name a run's directory",
               place.string());
      }
    }
    return "";
  });
  split.solve([&](const Instance& instance, const std::string& name) {
    request.name = name;
    check_point_search(run, *choose_walk(instance), request);
    return std::nullopt;
  });
}

}  // namespace

std::optional<uint64_t> Config::customary_trail_bits() const {
  // Weight 34 or less.
  if (problem.name == "ECC2K-130") return 25;
  return std::nullopt;
}

Config read_config(const Table& tables) {
  Problem problem = read_problem(tables.table("problem"));
  refuse_unknown_tables(tables);
  return {std::move(problem), read_trail_bits(tables)};
}

Solution solve(Run& run, const Config& config, const std::vector<std::filesystem::path>& merged) {
  const PohligHellman split(config.problem);
  const Json problem = resolved_table(config.problem);
  run.require_same("problem", problem);

  SearchRequest request{.merged = merged, .trail_bits = config.trail_bits};
  if (!request.trail_bits && run.stored_config()) {
    request.trail_bits = read_trail_bits(*run.stored_config());
  } else if (!request.trail_bits && merged.empty()) {
    request.trail_bits = config.customary_trail_bits();
  }
  // A resumed search finds its answer again among its points, so there is no other state.
  request.save_checkpoint = [&] { run.save_checkpoint(Json::object()); };
  check_first_search(run, split, request);

  Json tables{{"problem", problem}};
  if (request.trail_bits) tables["plan"]["trail_bits"] = *request.trail_bits;
  run.begin(tables);
  run.load_checkpoint();
  if (split.order() != config.problem.instance.order) {
    run.progress().say("The order of P is " + split.order().get_str() + ", a divisor of `order`");
  }

  Solution solution;
  solution.log = split.solve([&](const Instance& instance, const std::string& name) {
    const std::unique_ptr<CurveWalk> walk = choose_walk(instance);
    request.name = name;
    request.title = fmt::format("walking in a {}-bit group", curves::bit_length(instance.order));
    if (split.search_count() > 1) request.merged = holding(name, run.world(), merged);
    run.progress().say(fmt::format("Searching a group of prime order {} with {}",
                                   instance.order.get_str(), walk->description()));
    const SearchResult result = run_point_search(run, *walk, request);
    solution.steps += result.steps;
    solution.expected_steps += walk->expected_steps();
    solution.points += result.points;
    solution.merged_points += result.merged_points;
    return result.answer ? curves::parse_integer(*result.answer) : std::nullopt;
  });
  if (!solution.log) return solution;

  if (const Verdict verdict = verify_log(config.problem, *solution.log); !verdict.valid) {
    fault("the verifier refused the logarithm: {}", verdict.text);
  }
  run.save_solutions(
      {{"problem", problem}, {"solutions", Json::array({{{"log", solution.log->get_str()}}})}});
  return solution;
}

}  // namespace wagner::dlog
