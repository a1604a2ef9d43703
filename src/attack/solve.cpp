#include "attack/solve.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "attack/attack.hpp"
#include "base/toml.hpp"
#include "run/stop.hpp"

namespace wagner {
namespace {

void require_sound(const Shape& shape) {
  const bool has_pairs = !shape.blocks.empty() && is_collision(shape);
  const auto is_sound = [&](const Block& block) {
    return block.size > 0 && block.picks == (has_pairs ? 2 : 1);
  };
  if (shape.blocks.empty() || shape.blocks.size() > 1024 ||
      !std::ranges::all_of(shape.blocks, is_sound) ||
      (shape.blocks.size() == 1 && !has_pairs && shape.height == 0)) {
    refuse(
        "the shape needs up to 1024 blocks that are not empty, all with one pick or all with two, "
        "and two picks in all");
  }
  if (shape.bits < 1 || shape.bits > max_value_bits)
    refuse("the shape's bits must be from 1 to {}", max_value_bits);
  if (shape.group != Group::exclusive_or &&
      (has_pairs || shape.height > 0 || shape.can_linearize)) {
    refuse("pairs, a height and linearization need the group exclusive_or");
  }
}

// MPI can start only once in a process, and must be ended by all ranks.
const World& lasting_world() {
  static World world(World::was_launched() ? World::Start::with_mpi : World::Start::alone);
  static const bool ends_at_exit =
      World::was_launched() &&
      on_exit([](int status, void*) { world.exit(static_cast<ExitStatus>(status), std::nullopt); },
              nullptr) == 0;
  static_cast<void>(ends_at_exit);
  return world;
}

}  // namespace

SolveResult solve(const Problem& problem, const SolveOptions& options) {
  const World& world = lasting_world();
  world.require_one_world();
  require_sound(problem.shape());
  stop_in(options.time_limit_seconds.value_or(INFINITY));
  Run run(world,
          {.directory = options.run_dir,
           .seed = options.seed,
           .threads = options.threads,
           .memory_bytes = options.memory_bytes,
           .quiet = options.quiet},
          "attack");
  const Json stated{{"kind", "library"},
                    {"title", problem.title()},
                    {"bits", problem.shape().bits},
                    {"blocks", problem.shape().blocks.size()}};
  AttackResult result =
      run_attack(run, problem,
                 {.problem = Table(stated, {}),
                  .pins = parse_toml(options.plan, {"SolveOptions::plan"}),
                  .store = {options.store, options.capacity_bytes},
                  .wanted = std::optional<Wanted>(std::in_place, options.solutions),
                  .has_time_limit = options.time_limit_seconds.has_value()});
  using Status = SolveResult::Status;
  const Status status = result.outcome == Outcome::solved      ? Status::solved
                        : result.outcome == Outcome::exhausted ? Status::exhausted
                                                               : Status::stopped;
  return {status, std::move(result.state.solutions), result.state.round, run.directory().string(),
          world.rank()};
}

}  // namespace wagner
