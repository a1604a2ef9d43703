// Finds the best tree for a method and a list size. No budget takes part.
#pragma once

#include <optional>

#include "plan/cost.hpp"
#include "plan/pins.hpp"

namespace wagner {

struct RankedTree {
  Plan plan;
  int list_bits = 0;
  // A tree that may run out of rounds though a solution exists counts as this much slower.
  Amount penalty = 1;
  Amount score = 0;  // the reference time, with the penalty
};

// `shape` is the problem's own.
std::optional<RankedTree> best_tree(const Shape& shape, Method method, int list_bits,
                                    const Pins& pins, Wanted wanted, bool complete);

// The shape that a plan's lists work on.
Shape working_shape(const Shape& shape, const std::vector<int>& linearized);

}  // namespace wagner
