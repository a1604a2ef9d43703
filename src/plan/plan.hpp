// A plan: a graph of lists, and how each is stored. It is pure data.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace wagner {

enum class Method { wagner, two_phase, pollard, linearized };

// A `round` list is freed as it is consumed. Below a kept list it is built only when that one is.
enum class Keep { on_demand, kept, round };

enum class Representation {
  value,
  value_and_positions,
  compressed,  // the value, and a few bits of each leaf's position
  positions,   // the value is recomputed
  references,  // the value, and where the two parents lie
};

// In the order of the enumerations, as plans spell them.
inline const std::vector<std::string> method_names{"wagner", "two-phase", "pollard", "linearized"};
inline const std::vector<std::string> keep_names{"on-demand", "kept", "round"};
inline const std::vector<std::string> representation_names{"value", "value+positions", "compressed",
                                                           "positions", "references"};

inline const std::string& name_of(Method method) {
  return method_names[static_cast<int>(method)];
}
inline const std::string& name_of(Keep keep) {
  return keep_names[static_cast<int>(keep)];
}
inline const std::string& name_of(Representation representation) {
  return representation_names[static_cast<int>(representation)];
}

// One pick, or an unordered pair of picks, from a range of a block.
struct Slot {
  size_t block = 0;
  uint64_t first = 0;
  uint64_t count = 0;
  int picks = 1;

  // The pairs of different values, and one pair that stands for the same value twice.
  uint64_t size() const { return picks == 1 ? count : count * (count - 1) / 2 + 1; }
};

struct Layout {
  Representation representation = Representation::value_and_positions;
  int position_bits = 0;  // `compressed` keeps this many for each leaf
  int key_bits = 0;       // `positions` keeps at least this many value bits, to sort by
  int part_bits = 0;
  bool on_disk = false;

  bool has_all_positions() const {
    return representation == Representation::value_and_positions ||
           representation == Representation::positions;
  }
};

// A leaf holds every sum of one choice from each slot, and a join every difference of an entry of
// `left` and an entry of `right`, that is zero on its first `zero_bits` bits.
struct List {
  std::string name;
  int left = -1;
  int right = -1;  // equal to `left` where a list is joined with itself
  std::vector<Slot> slots;
  int zero_bits = 0;
  Keep keep = Keep::round;
  Layout layout;
  Layout recovery;  // when the list is built again to find positions

  bool is_leaf() const { return left < 0; }
  bool joins_itself() const { return !is_leaf() && left == right; }
};

struct Plan {
  Method method = Method::wagner;
  // How many columns span each of the last blocks.
  std::vector<int> linearized;
  // Each list comes after its children. The last is the root, which is searched and never stored.
  std::vector<List> lists;

  int root() const { return static_cast<int>(lists.size()) - 1; }
  // The bits that a join clears.
  int key_bits(int join) const { return lists[join].zero_bits - lists[lists[join].left].zero_bits; }
  // Whether a solution's positions must be found by building subtrees again.
  bool needs_recovery() const;
};

// The plan that looks for a known value of `bits` bits in the list `top`, with all positions.
Plan recovery_plan(const Plan& plan, int top, int bits);

// The leaves below a list, from left to right.
std::vector<int> leaves_below(const Plan& plan, int list);

}  // namespace wagner
