#include "plan/geometry.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace wagner {
namespace {

constexpr int min_index_bits = 12;
constexpr double free_inner_log2 = 20;

int position_bits_of(const Plan& plan, int list, const Layout& layout) {
  const List& node = plan.lists[list];
  if (node.is_leaf()) return kept_leaf_bits(node, layout);
  const int left = position_bits_of(plan, node.left, layout);
  return left + (node.joins_itself() ? left : position_bits_of(plan, node.right, layout));
}

void measure_from_below(const Plan& plan, int list, Geometry& geometry) {
  const List& node = plan.lists[list];
  ListGeometry& own = geometry[list];
  if (node.is_leaf()) {
    own.log2_entries = log2_choices(node) - node.zero_bits;
  } else {
    const ListGeometry& left = geometry[node.left];
    const ListGeometry& right = geometry[node.right];
    own.level = std::max(left.level, right.level) + 1;
    own.log2_entries = left.log2_entries + right.log2_entries - plan.key_bits(list) -
                       (node.joins_itself() ? 1 : 0);
  }
  own.first_bit = node.zero_bits + node.layout.part_bits;
  own.index_bits = std::max(
      min_index_bits, static_cast<int>(std::ceil(own.log2_entries - node.layout.part_bits + 0.9)));
  if (list == plan.root() || node.layout.representation == Representation::value) return;
  if (node.is_leaf() || node.layout.representation != Representation::references) {
    // Summing the children's fields saves a walk over the subtree.
    const bool inherits = !node.is_leaf() && node.layout.has_all_positions() &&
                          plan.lists[node.left].layout.has_all_positions() &&
                          plan.lists[node.right].layout.has_all_positions();
    own.position_bits = inherits
                            ? geometry[node.left].position_bits + geometry[node.right].position_bits
                            : position_bits_of(plan, list, node.layout);
  } else {
    own.position_bits = plan.lists[node.left].layout.part_bits + geometry[node.left].index_bits +
                        geometry[node.right].index_bits;
  }
}

void measure_from_above(const Plan& plan, const Shape& shape, int parent, int list,
                        Geometry& geometry) {
  const Layout& layout = plan.lists[list].layout;
  ListGeometry& own = geometry[list];
  own.parent = parent;
  own.is_setup = geometry[parent].is_setup || plan.lists[list].keep == Keep::kept;
  own.has_trail = parent != plan.root() &&
                  plan.lists[parent].layout.representation == Representation::references;
  own.needed_end = working_end(plan, geometry, shape, parent);
  own.value_bits = own.needed_end - own.first_bit;
  if (layout.representation == Representation::positions) {
    const int spare = (own.position_bits + layout.key_bits + 7) / 8 * 8 - own.position_bits;
    own.value_bits = std::min(own.value_bits, spare);
  }
}

}  // namespace

int slot_bits(const Slot& slot) {
  return static_cast<int>(std::bit_width(slot.size() - 1));
}

int leaf_bits(const List& leaf) {
  int bits = 0;
  for (const Slot& slot : leaf.slots) bits += slot_bits(slot);
  return bits;
}

int kept_leaf_bits(const List& leaf, const Layout& layout) {
  if (layout.representation == Representation::value) return 0;
  const int bits = leaf_bits(leaf);
  return layout.representation == Representation::compressed ? std::min(bits, layout.position_bits)
                                                             : bits;
}

double log2_size(const Slot& slot) {
  const uint64_t size = slot.size();
  const uint64_t power = std::bit_ceil(size);
  return power - size <= power / 1000 ? std::countr_zero(power)
                                      : std::log2(static_cast<double>(size));
}

double log2_choices(const List& leaf) {
  double sum = 0;
  for (const Slot& slot : leaf.slots) sum += log2_size(slot);
  return sum;
}

int working_end(const Plan& plan, const Geometry& geometry, const Shape& shape, int list) {
  const int zero_bits = plan.lists[list].zero_bits;
  if (list == plan.root()) {
    return shape.filter || plan.method == Method::pollard ? shape.bits : zero_bits;
  }
  const ListGeometry& own = geometry[list];
  return std::max(own.first_bit + own.value_bits,
                  zero_bits + std::min(checksum_key_bits, plan.key_bits(own.parent)));
}

bool has_inner_table(const List& leaf) {
  return leaf.slots.size() > 1 &&
         log2_size(leaf.slots.back()) <= std::max(free_inner_log2, log2_choices(leaf) / 2 - 4);
}

bool has_inner_runs(const List& leaf, const Shape& shape, int key_bits) {
  return shape.group == Group::exclusive_or && has_inner_table(leaf) &&
         key_bits <= log2_size(leaf.slots.back()) + 1;
}

bool searches_classes(const Plan& plan, const Geometry& geometry, const Shape& shape) {
  const List& root = plan.lists.back();
  const int key_bits = plan.key_bits(plan.root());
  return shape.filter && key_bits - plan.lists[root.left].layout.part_bits <= max_bucket_bits &&
         geometry[root.right].log2_entries - key_bits >= min_class_log2;
}

Geometry geometry_of(const Plan& plan, const Shape& shape) {
  Geometry geometry(plan.lists.size());
  for (int list = 0; list <= plan.root(); ++list) measure_from_below(plan, list, geometry);
  for (int list = plan.root(); list >= 0; --list) {
    const List& node = plan.lists[list];
    if (node.is_leaf() || (list != plan.root() && geometry[list].parent < 0)) continue;
    measure_from_above(plan, shape, list, node.left, geometry);
    measure_from_above(plan, shape, list, node.right, geometry);
  }
  return geometry;
}

}  // namespace wagner
