// The rules that a plan must follow, whether it was searched or typed.
#pragma once

#include <optional>
#include <string>

#include "plan/cost.hpp"

namespace wagner {

constexpr int max_part_bits = 24;

// The first rule that the plan breaks, with the list and the remedy. `shape` is the one that the
// plan works on. Children must already come before their parents.
std::optional<std::string> find_flaw(const Plan& plan, const Shape& shape, Wanted wanted);

// Whether values can be worked out from positions at speed.
bool can_recompute(const Shape& shape);

// Why the blocks cannot be linearized with these columns, if they cannot. `shape` is the problem's.
std::optional<std::string> linearization_flaw(const Shape& shape, const std::vector<int>& columns);

}  // namespace wagner
