// Linearization: the last blocks leave the tree, and a few of their columns span a space in which
// the sum may lie. docs/mathematics.md derives it.
#pragma once

#include <memory>
#include <vector>

#include "problems/problem.hpp"

namespace wagner {

constexpr int max_linearized_columns = 33;

// The chance that `bits` random bits have at most `max_weight` ones.
double light_chance(int bits, int max_weight);

// `columns` says how many columns span each of the last blocks. For a collision, the result has
// the same sum twice: its blocks keep their two picks.
Shape linearized_shape(const Shape& shape, const std::vector<int>& columns);

// `problem` must outlive the result.
std::unique_ptr<Problem> linearize(const Problem& problem, const std::vector<int>& columns,
                                   uint64_t seed);

}  // namespace wagner
