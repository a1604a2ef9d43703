// All that the planner needs to know of a problem.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace wagner {

// A row of values, from which a solution takes `picks`: one, or an unordered pair.
struct Block {
  uint64_t size = 0;
  int picks = 1;
};

enum class Group { exclusive_or, addition };  // addition is modulo 2^bits

// A sum need be zero only on its first `match_bits`. The 64 bits that follow are one group in each
// byte, and no group may have more than `max_weight` bits set.
struct Filter {
  int match_bits = 0;
  int max_weight = 0;
  std::vector<int> group_bits;  // up to 8 groups, of up to 8 bits
  double log2_chance = 0;       // that a match is a solution, with groups beyond these counted
};

struct Shape {
  std::vector<Block> blocks;
  int bits = 0;
  Group group = Group::exclusive_or;
  // Random picks hit the target with chance 2^-uniform_bits. Unset means `bits`.
  std::optional<double> uniform_bits;
  // Versions of the problem that are tried in turn, such as nonces.
  uint64_t instances = 1;
  // All blocks are one list, and no entry may be picked twice.
  bool distinct = false;
  // Above zero, the one block is joined with itself this many times, on bits / (height + 1) bits
  // each time, and a solution must have that very tree.
  int height = 0;
  bool can_linearize = false;
  std::optional<Filter> filter;
  // What values() costs for each value, and what the problem holds in memory.
  double value_ns = 2;
  uint64_t memory_bytes = 0;
};

// Whether the problem asks for two inputs, of one pick from each block, with equal sums.
inline bool is_collision(const Shape& shape) {
  return shape.blocks.front().picks == 2;
}

}  // namespace wagner
