// Builds the lists of a plan from a few choices. Layouts come later, and change no entry.
#pragma once

#include <optional>
#include <vector>

#include "plan/plan.hpp"
#include "problems/shape.hpp"

namespace wagner {

// How far a leaf with too many choices is clamped. What is still too much is cut from its slots.
enum class Precomputation {
  none,
  indexed,  // as far as its last slot can be looked up
  full,
};

struct TreeChoice {
  Method method = Method::wagner;
  int list_bits = 0;
  int leaves = 2;  // a power of two; one leaf is joined with itself
  Precomputation precomputation = Precomputation::indexed;
  // Leaves are enumerated on demand, and have this many bits more than a stored list.
  std::optional<int> on_demand_bits;
  // Bits cleared on each level from the leaves up, in place of those that list_bits gives.
  std::vector<int> clamping;
  std::vector<int> linearized;
  // No slot is cut and no block split, so that sweeping the constants finds every solution.
  bool complete = false;
};

// `shape` is the one that the tree works on, after linearization. There is no tree if the blocks
// cannot fill the leaves or the lists, or if the value has too few bits for the levels.
std::optional<Plan> build_tree(const Shape& shape, const TreeChoice& choice);

// The one tree of a shape that has a height.
Plan self_join_tree(const Shape& shape);

// Whether the rounds of a plan reach every solution of the problem.
bool is_complete(const Plan& plan, const Shape& shape);

}  // namespace wagner
