// Drivers are the short loops above the engine. They own the rounds and the phases.
#pragma once

#include "attack/state.hpp"
#include "engine/engine.hpp"
#include "plan/cost.hpp"

namespace wagner {

// What a driver works with. All calls are collective.
struct Drive {
  const Problem& problem;  // after linearization
  const Plan& plan;
  const ConstantSpace& space;
  uint64_t seed;
  Wanted wanted;
  Engine& engine;
  AttackState& state;
  // Saves the state now.
  std::function<void()> checkpoint;
  // Called when state.round has moved on. It saves the state at its own pace.
  std::function<void()> round_done;

  uint64_t missing() const {
    return wanted ? *wanted - std::min<uint64_t>(*wanted, state.solutions.size()) : UINT64_MAX;
  }
  // The solution that the picks stand for, if the verifier accepts it. Safe in any thread.
  std::optional<Solution> verified(uint64_t instance, std::span<const Pick> picks) const;
};

// Each returns false if it was asked to stop, and true once the attack is over.

// Repeats the plan under new constants. Where the root's inputs lack positions, a second phase
// recovers them.
bool repeat_rounds(const Drive& drive);

// Walks the map from constants to the least root value until two rounds collide.
bool iterate_pollard(const Drive& drive);

// Builds the subtree of `top` again with positions, until it meets the known entry. None if
// stopped.
std::optional<std::vector<Pick>> recover_picks(const Drive& drive, Constants constants, int top,
                                               const KnownEntry& known);

}  // namespace wagner
