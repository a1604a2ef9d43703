#include <fmt/format.h>

#include <memory>
#include <nlohmann/json.hpp>

#include "base/files.hpp"
#include "base/text.hpp"
#include "base/toml.hpp"
#include "base/units.hpp"
#include "cli/collide_config.hpp"
#include "cli/command.hpp"
#include "cli/hash_options.hpp"
#include "collide/collision_driver.hpp"

namespace wagner::cli {
namespace {

struct CollideRequest {
  std::optional<std::string> config;
  std::vector<std::string> overrides;
  std::optional<int> variant;
  std::optional<NamedHash> hash;
  std::optional<uint64_t> bits;
  std::optional<std::string> prefix;
  std::optional<std::string> method;
  std::optional<uint64_t> trail_bits;
  std::vector<std::string> merged;
  RunOptions run;
  bool json = false;
};

// Options come before the configuration, and that before what a resumed run has stored.
CollisionConfig resolve_collision(const CollideRequest& request, const Run& run) {
  if (request.variant && request.hash) refuse("--variant and --hash exclude each other; keep one");
  if (!request.config && !request.overrides.empty()) refuse("--set needs a CONFIG");
  const auto hash = request.variant ? NamedHash::fsb(*request.variant) : request.hash;
  const std::optional<Table>& stored = run.stored_config();
  if (!request.config && !hash && !stored) {
    refuse("name the hash, as with --variant 48 or --hash sha256, or give a CONFIG");
  }
  CollisionPlan plan;
  if (stored) plan = read_collision_plan(stored->table("plan"));
  CollisionConfig config =
      request.config ? read_collision_config(read_toml(*request.config, request.overrides), plan)
                     : CollisionConfig{hash ? CollisionProblem{*hash}
                                            : read_collision_problem(stored->table("problem")),
                                       plan};
  CollisionProblem& problem = config.problem;
  if (hash) problem.hash = *hash;
  if (request.bits) problem.bits = static_cast<int>(*request.bits);
  if (request.prefix) problem.prefix.assign(request.prefix->begin(), request.prefix->end());
  if (request.method) config.plan.method = *request.method;
  if (request.trail_bits) config.plan.trail_bits = request.trail_bits;
  if (problem.bits > problem.hash.digest_bits()) {
    refuse("{} has only {} bits; lower --bits", problem.hash.title(), problem.hash.digest_bits());
  }
  return config;
}

// Returns the solution as solutions.json holds it.
Json save_collision(Run& run, const CollisionProblem& problem, const MessagePair& messages) {
  Json solution{{"messages", Json::array({to_hex(messages[0]), to_hex(messages[1])})},
                {"digest", truncated_digest(problem, messages[0])}};
  run.world().on_leader([&] {
    for (size_t i = 0; i < messages.size(); ++i) {
      replace_file(run.directory() / fmt::format("message{}.bin", i + 1),
                   std::string(messages[i].begin(), messages[i].end()), Durability::process_crash);
    }
    return "";
  });
  run.save_solutions({{"problem", problem.json()}, {"solutions", Json::array({solution})}});
  return solution;
}

std::string describe_collision(const Run& run, const CollisionProblem& problem,
                               const CollisionResult& result) {
  const auto shown = [](const std::vector<uint8_t>& message) {
    constexpr size_t most_bytes = 128;
    if (message.size() <= most_bytes) return to_hex(message);
    return fmt::format("({} bytes) ...{}", message.size(), to_hex(std::span(message).last(32)));
  };
  const MessagePair& messages = *result.messages;
  return fmt::format(
      "A collision on {}, after {} evaluations in {}:\n"
      "  message 1  {}\n  message 2  {}\n  digest     {}\n"
      "The messages are message1.bin and message2.bin in {}. Check them with:\n"
      "  wagner verify {}",
      problem.title(), result.evaluations, format_seconds(run.seconds()), shown(messages[0]),
      shown(messages[1]), truncated_digest(problem, messages[0]), run.directory().string(),
      shell_quote((run.directory() / "solutions.json").string()));
}

ExitStatus collide(const World& world, const CollideRequest& request) {
  Run run(world, request.run, "collide");
  std::optional<CollisionConfig> config;
  world.together([&] { config = resolve_collision(request, run); });
  const CollisionProblem& problem = config->problem;
  const CollisionResult result =
      find_collision(run, problem, config->plan, {request.merged.begin(), request.merged.end()});

  const Outcome outcome = result.messages ? Outcome::solved : Outcome::stopped;
  Json report{{"status", name_of(outcome)}, {"messages", Json::array()}, {"digest", nullptr}};
  if (result.messages) report.update(save_collision(run, problem, *result.messages));
  run.end(outcome);
  report.update({{"evaluations", result.evaluations},
                 {"seconds", run.seconds()},
                 {"method", config->plan.method},
                 {"seed", run.seed()},
                 {"run_dir", run.directory().string()},
                 {"problem", problem.json()}});
  if (request.json) {
    print_json(world, report);
  } else if (result.messages) {
    print(world, describe_collision(run, problem, result));
  }
  return exit_status_of(outcome);
}

void declare_prefix_options(Command& command, std::optional<std::string>& prefix) {
  const auto take = [&prefix](const std::string& bytes) {
    if (prefix) refuse("--prefix, --prefix-hex and --prefix-file exclude each other; keep one");
    prefix = bytes;
  };
  const auto take_hex = [take](const std::string& value) {
    const auto bytes = from_hex(trim(value));
    if (!bytes) refuse("--prefix-hex needs two hex digits for each byte, not '{}'", excerpt(value));
    take({bytes->begin(), bytes->end()});
  };
  const auto take_file = [take](const std::string& path) {
    take(read_file(path, CollisionProblem::most_prefix_bytes));
  };
  command.custom("--prefix", "TEXT", take, "Both messages start with this text")
      .custom("--prefix-hex", "HEX", take_hex, "Or with these bytes")
      .custom("--prefix-file", "FILE", take_file, "Or with this file, of up to 1 MiB");
}

void declare_collide(Command command) {
  const auto request = std::make_shared<CollideRequest>();
  const auto take_hash = [request](const std::string& name) {
    request->hash = NamedHash::find(name);
    if (!request->hash) refuse("--hash {}", NamedHash::complaint_about(name));
  };
  const auto take_method = [request](const std::string& name) {
    const auto methods = CollisionPlan::methods();
    request->method = lower_case(trim(name));
    if (std::ranges::find(methods, request->method) == methods.end()) {
      refuse("--method must be one of {}, not '{}'", fmt::join(methods, ", "), excerpt(name));
    }
  };
  command.text("CONFIG", "", request->config,
               "A problem of kind \"collision\", in place of options");
  declare_variant_option(command, request->variant);
  command.custom("--hash", "NAME", take_hash, "Another hash: sha256, blake2b, md5, sha3-256, ...")
      .number("--bits", request->bits, 1, CollisionProblem::most_searched_bits,
              "How many leading digest bits agree, up to 96 (default: 48)");
  declare_prefix_options(command, request->prefix);
  command.custom("--method", "NAME", take_method, "parallel (the default), floyd or brent")
      .number("--trail-bits", request->trail_bits, 0, CollisionPlan::most_trail_bits,
              "Trails of about 2^N steps (default: what suits the resources)")
      .texts("--merge", "PATH", request->merged,
             "Also use the points of this run directory or file; may be repeated")
      .overrides(request->overrides)
      .run_options(request->run)
      .json_flag(request->json)
      .examples(
          "  wagner collide --variant 48\n"
          "  wagner collide --hash sha256 --bits 56 --prefix 'Dear Bob, '\n"
          "  mpiexec -n 4 wagner collide config/collide-sha256-72.toml --run-dir runs/sha")
      .on_all_ranks([request](const World& world) { return collide(world, *request); });
}

const Registration collide_command(80, "collide",
                                   "Find two messages whose digests agree on their first bits",
                                   declare_collide);

}  // namespace
}  // namespace wagner::cli
