#include "plan/validate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <numeric>

#include "plan/constants.hpp"
#include "plan/tree.hpp"

namespace wagner {
namespace {

using Flaw = std::optional<std::string>;
using enum Representation;

int position_cap(const Layout& layout) {
  if (layout.representation == value) return 0;
  return layout.representation == compressed ? layout.position_bits : INT_MAX;
}

// Every block gives its picks once: to the tree, or half of them to a tree that meets itself.
Flaw coverage_flaw(const Plan& plan, const Shape& shape) {
  if (shape.height > 0) {
    const auto same = [](const List& first, const List& second) {
      return first.left == second.left && first.right == second.right &&
             first.zero_bits == second.zero_bits && first.keep == second.keep &&
             first.slots.size() == second.slots.size() &&
             (first.slots.empty() ||
              (first.slots[0].first == 0 && first.slots[0].size() == second.slots[0].size()));
    };
    if (std::ranges::equal(plan.lists, self_join_tree(shape).lists, same)) return std::nullopt;
    return "this problem defines its own tree; change only representations, parts and places";
  }
  const bool is_half = plan.method == Method::pollard || plan.lists.back().joins_itself();
  if (is_half && !is_collision(shape))
    return "only a collision can be found by a tree that meets itself";
  std::vector<int> picks(shape.blocks.size());
  std::vector<int> parents(plan.lists.size());
  for (int list = 0; list <= plan.root(); ++list) {
    const List& node = plan.lists[list];
    if (node.joins_itself() && (list != plan.root() || plan.method == Method::pollard)) {
      return fmt::format("list {} joins a list with itself, which only a root can", node.name);
    }
    if (!node.is_leaf()) ++parents[node.left];
    if (!node.is_leaf() && !node.joins_itself()) ++parents[node.right];
    for (const Slot& slot : node.slots) {
      if (slot.block >= picks.size() || slot.first + slot.count > shape.blocks[slot.block].size) {
        return fmt::format("list {} has a slot outside the problem's blocks", node.name);
      }
      picks[slot.block] += slot.picks * (is_half ? 2 : 1);
    }
  }
  for (int list = 0; list < plan.root(); ++list) {
    if (parents[list] != 1)
      return fmt::format("list {} must be used by exactly one join", plan.lists[list].name);
  }
  for (size_t block = 0; block < picks.size(); ++block) {
    if (picks[block] == shape.blocks[block].picks) continue;
    return fmt::format("the slots take {} picks from block {}, and a solution has {}", picks[block],
                       block, shape.blocks[block].picks);
  }
  return std::nullopt;
}

Flaw child_flaw(const List& parent, bool parent_is_root, const List& child, const Shape& shape) {
  const Representation representation = child.layout.representation;
  if (child.keep == Keep::on_demand &&
      (!child.is_leaf() || child.layout.on_disk || representation == positions)) {
    return "is made on demand, so it must be a leaf in RAM that has its value";
  }
  if (representation == positions && !can_recompute(shape)) {
    return "cannot have its value recomputed: that needs XOR, and blocks of at most 2^18 values";
  }
  if (representation == references && (shape.height == 0 || child.is_leaf())) {
    return "cannot hold references: only a join of a list with itself can";
  }
  if (shape.height > 0 && representation != references && representation != value_and_positions) {
    return "needs its value with positions or references, to rule out repeated entries";
  }
  if (parent_is_root) return std::nullopt;
  const bool parent_refers = parent.layout.representation == references;
  if (parent_refers != (representation == references) && !(parent_refers && child.is_leaf())) {
    return "and its parent must both hold references, or neither";
  }
  if (parent_refers && parent.layout.on_disk != child.layout.on_disk) {
    return "and its parent must be in one place, since one refers to the other";
  }
  if (position_cap(child.layout) < position_cap(parent.layout)) {
    return "drops positions that its parent holds; a list can keep no more of them than its "
           "children";
  }
  return std::nullopt;
}

Flaw join_flaw(const Plan& plan, const Shape& shape, const ConstantSpace* space, int join) {
  const List& node = plan.lists[join];
  const List& left = plan.lists[node.left];
  const List& right = plan.lists[node.right];
  if (left.zero_bits != right.zero_bits || left.layout.part_bits != right.layout.part_bits) {
    return fmt::format("lists {} and {} are joined, so their zero_bits and part_bits must agree",
                       left.name, right.name);
  }
  if (node.zero_bits < left.zero_bits || node.zero_bits > shape.bits) {
    return fmt::format("list {} must have from {} to {} zero_bits", node.name, left.zero_bits,
                       shape.bits);
  }
  const bool varies = space != nullptr && space->varies_at(join);
  const int most = varies ? unvaried_key_bits(plan.key_bits(join)) : plan.key_bits(join);
  if (left.layout.part_bits > most) {
    return fmt::format("list {} can have at most {} part_bits, which come from its next key",
                       left.name, most);
  }
  for (const List* child : {&left, &right}) {
    if (const Flaw flaw = child_flaw(node, join == plan.root(), *child, shape)) {
      return fmt::format("list {} {}", child->name, *flaw);
    }
  }
  return std::nullopt;
}

Flaw joins_flaw(const Plan& plan, const Shape& shape, const ConstantSpace* space) {
  for (int list = 0; list <= plan.root(); ++list) {
    if (plan.lists[list].is_leaf()) continue;
    if (Flaw flaw = join_flaw(plan, shape, space, list)) return flaw;
  }
  return std::nullopt;
}

Flaw recovery_flaw(const Plan& plan, const Shape& shape, Wanted wanted) {
  const List& root = plan.lists.back();
  if (plan.method == Method::pollard) {
    if (std::ranges::any_of(plan.lists, [](const List& list) { return list.keep == Keep::kept; })) {
      return "pollard changes every constant in every round, so no list can be kept";
    }
  } else if (root.zero_bits != shape.bits || plan.lists[root.left].is_leaf() ||
             plan.lists[root.right].is_leaf()) {
    return "the root's children need all positions, unless they are joins and the root compares "
           "every bit";
  } else if (shape.filter || shape.distinct || !wanted) {
    return "the root's children need all positions for a filter, for distinct entries, and for all "
           "solutions";
  }
  for (int list = 0; list < plan.root(); ++list) {
    if (plan.lists[list].recovery.has_all_positions()) continue;
    return fmt::format("list {} needs all positions in recovery", plan.lists[list].name);
  }
  return joins_flaw(recovery_plan(plan, plan.root(), shape.bits), shape, nullptr);
}

}  // namespace

bool can_recompute(const Shape& shape) {
  return shape.group == Group::exclusive_or && shape.height == 0 &&
         std::ranges::all_of(shape.blocks,
                             [](const Block& block) { return block.size <= max_tabulated_block; });
}

Flaw linearization_flaw(const Shape& shape, const std::vector<int>& columns) {
  if (!shape.can_linearize || !can_recompute(shape)) {
    return "linearization is for the kinds fsb and matrix, with blocks of at most 2^18 columns";
  }
  if (columns.empty() || columns.size() >= shape.blocks.size()) {
    return fmt::format("linearization needs from 1 to {} blocks", shape.blocks.size() - 1);
  }
  const int spanned =
      std::accumulate(columns.begin(), columns.end(), 0) - static_cast<int>(columns.size());
  if (spanned > shape.bits) {
    return fmt::format("the linearized columns span {} dimensions, and the matrix has {}", spanned,
                       shape.bits);
  }
  return std::nullopt;
}

Flaw find_flaw(const Plan& plan, const Shape& shape, Wanted wanted) {
  const List& root = plan.lists.back();
  if (root.is_leaf() || root.keep != Keep::round)
    return "the last list is the root, and must be a join that is not kept";
  if (Flaw flaw = coverage_flaw(plan, shape)) return flaw;
  if (shape.filter && root.zero_bits != shape.filter->match_bits) {
    return fmt::format("the root must have {} zero_bits: all that linearization leaves",
                       shape.filter->match_bits);
  }
  const ConstantSpace space(plan, shape);
  if (Flaw flaw = joins_flaw(plan, shape, &space)) return flaw;
  return plan.needs_recovery() ? recovery_flaw(plan, shape, wanted) : std::nullopt;
}

}  // namespace wagner
