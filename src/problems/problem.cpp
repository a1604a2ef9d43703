#include "problems/problem.hpp"

#include <algorithm>

#include "problems/typed_positions.hpp"

namespace wagner {

std::optional<Solution> Problem::solution_of(uint64_t instance, std::span<const Pick> picks) const {
  std::vector<Pick> sorted(picks.begin(), picks.end());
  std::ranges::sort(sorted);
  Solution solution{.instance = instance};
  for (const Pick& pick : sorted) solution.positions.push_back(pick.index);
  return solution;
}

Solution Problem::read_typed(const std::string& text, const std::string& source) const {
  return {.positions = read_typed_positions(text, source)};
}

}  // namespace wagner
