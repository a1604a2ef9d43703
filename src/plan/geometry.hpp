// What follows from a plan: the size of each list and the fields of its entries. The cost model
// and the engine both read it, so they cannot disagree.
//
// An entry is a little-endian bit string: `value_bits` of the value, from the first bit that
// neither zero bits nor the part imply, and then `position_bits`.
#pragma once

#include <vector>

#include "plan/plan.hpp"
#include "problems/shape.hpp"

namespace wagner {

// A list's checksum covers this much of each entry's next key.
constexpr int checksum_key_bits = 16;
// Values of blocks up to this size are tabulated, and so can be recomputed from positions.
constexpr uint64_t max_tabulated_block = uint64_t{1} << 18;
// A root with a filter searches classes of this many entries or more as a whole.
constexpr double min_class_log2 = 6;
constexpr int max_bucket_bits = 14;

struct ListGeometry {
  int parent = -1;  // also -1 for a list that the root does not reach
  int level = 0;
  bool is_setup = false;  // kept, or below a kept list
  double log2_entries = 0;
  int first_bit = 0;   // of the stored value
  int needed_end = 0;  // the parent reads the value up to this bit
  int value_bits = 0;
  int position_bits = 0;
  int index_bits = 0;      // a reference to an entry within its part
  bool has_trail = false;  // the position fields outlive the list, for references to it

  bool is_recomputed() const { return first_bit + value_bits < needed_end; }
  int entry_bytes() const {
    return value_bits + position_bits == 0 ? 1 : (value_bits + position_bits + 7) / 8;
  }
};

using Geometry = std::vector<ListGeometry>;

Geometry geometry_of(const Plan& plan, const Shape& shape);

int slot_bits(const Slot& slot);
int leaf_bits(const List& leaf);
// How many bits of this leaf's position a layout keeps.
int kept_leaf_bits(const List& leaf, const Layout& layout);

// A size within 0.1% of a power of two counts as that power.
double log2_size(const Slot& slot);
double log2_choices(const List& leaf);

// The end of the value bits that a list's builder works out.
int working_end(const Plan& plan, const Geometry& geometry, const Shape& shape, int list);

// Whether a leaf's last slot is held as a table, indexed by the bits that are clamped.
bool has_inner_table(const List& leaf);

// Whether that table is sorted into runs of equal keys. A longer key would leave most runs empty.
bool has_inner_runs(const List& leaf, const Shape& shape, int key_bits);

// Whether the root splits its parts into classes of equal match bits, and searches each whole.
bool searches_classes(const Plan& plan, const Geometry& geometry, const Shape& shape);

}  // namespace wagner
