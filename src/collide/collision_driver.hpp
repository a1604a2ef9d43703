// Runs a collision search in a run directory, or resumes it.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "collide/collision_plan.hpp"
#include "collide/collision_verifier.hpp"
#include "run/run.hpp"

namespace wagner {

struct CollisionResult {
  std::optional<MessagePair> messages;  // verified; none if the run was asked to stop
  uint64_t evaluations = 0;             // of this run, earlier starts included
};

// Collective. Begins the run once nothing is left to refuse, and leaves it to the caller to end it.
// `merged` names the points of other runs.
CollisionResult find_collision(Run& run, const CollisionProblem& problem, CollisionPlan plan,
                               const std::vector<std::filesystem::path>& merged);

}  // namespace wagner
