#include "plan/tree.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <queue>
#include <tuple>

#include "plan/geometry.hpp"

namespace wagner {
namespace {

// A list may be this much larger than asked for, in bits, before one more is clamped.
constexpr double size_tolerance = 0.25;
// Pollard's map takes the least of about 2^4 root values, so it is nearly always defined.
constexpr int pollard_root_bits = 4;

int bits_to_clamp(double excess) {
  return std::max(0, static_cast<int>(std::ceil(excess - size_tolerance)));
}

// Whether the tree makes one input of a collision, to be met by another.
bool builds_one_input(const Shape& shape, const TreeChoice& choice) {
  return is_collision(shape) && (choice.method == Method::pollard ||
                                 choice.method == Method::linearized || choice.leaves == 1);
}

// Where whole blocks do not share out evenly, a block of pairs is split between two leaves.
std::vector<Slot> slots_of(const Shape& shape, const TreeChoice& choice) {
  const size_t blocks = shape.blocks.size();
  const bool pairs = is_collision(shape) && !builds_one_input(shape, choice);
  const size_t odd = blocks % choice.leaves;
  const size_t split = pairs && !choice.complete ? std::min(odd, choice.leaves - odd) : 0;
  std::vector<Slot> slots;
  for (size_t block = 0; block < blocks; ++block) {
    const uint64_t size = shape.blocks[block].size;
    if (block + split < blocks || size < 2) {
      slots.push_back({block, 0, size, pairs ? 2 : 1});
    } else {
      slots.insert(slots.end(), {{block, 0, size / 2, 1}, {block, size / 2, size - size / 2, 1}});
    }
  }
  return slots;
}

// The largest slot goes to the smallest leaf, so a leaf's last slot is its smallest.
std::vector<List> share_out(std::vector<Slot> slots, int leaf_count) {
  std::ranges::stable_sort(slots, std::greater(), &Slot::size);
  std::vector<List> leaves(leaf_count);
  using Load = std::tuple<double, size_t, int>;
  std::priority_queue<Load, std::vector<Load>, std::greater<>> loads;
  for (int leaf = 0; leaf < leaf_count; ++leaf) loads.emplace(0, 0, leaf);
  for (const Slot& slot : slots) {
    const auto [choices, count, leaf] = loads.top();
    loads.pop();
    leaves[leaf].slots.push_back(slot);
    loads.emplace(choices + log2_size(slot), count + 1, leaf);
  }
  return leaves;
}

void cut_leaf(List& leaf, double log2_wanted) {
  double excess = log2_choices(leaf) - log2_wanted;
  for (Slot& slot : leaf.slots) {
    if (excess <= size_tolerance) return;
    const double before = log2_size(slot);
    const double size = std::exp2(std::max(0.0, before - excess));
    slot.count =
        std::llround(std::floor(slot.picks == 1 ? size + 1e-6 : 0.5 + std::sqrt(2 * size - 1.75)));
    excess -= before - log2_size(slot);
  }
}

class TreeBuilder {
 public:
  TreeBuilder(const Shape& shape, const TreeChoice& choice)
      : shape_(shape),
        choice_(choice),
        usable_bits_(shape.filter ? shape.filter->match_bits
                                  : static_cast<int>(shape.uniform_bits.value_or(shape.bits))) {}

  std::optional<Plan> build() {
    std::vector<Slot> slots = slots_of(shape_, choice_);
    if (std::ssize(slots) < choice_.leaves) return std::nullopt;
    plan_ = {choice_.method, choice_.linearized, share_out(std::move(slots), choice_.leaves)};
    plan_.lists.reserve(2 * plan_.lists.size());
    for (int leaf = 0; leaf < choice_.leaves; leaf += 2) {
      clamp_leaves(leaf, std::min(leaf + 1, choice_.leaves - 1));
    }
    for (const List& leaf : plan_.lists) sizes_.push_back(log2_choices(leaf) - leaf.zero_bits);
    int level = 0;
    for (int first = 0, count = choice_.leaves; count > 1; first += count, count /= 2) {
      add_level(first, count, ++level);
    }
    if (builds_one_input(shape_, choice_) && choice_.method != Method::pollard) {
      plan_.lists.push_back({.left = plan_.root(), .right = plan_.root()});
    }
    if (!finish_root()) return std::nullopt;
    choose_kept();
    return std::move(plan_);
  }

 private:
  void clamp_leaves(int first, int second) {
    List& left = plan_.lists[first];
    List& right = plan_.lists[second];
    const double wanted = choice_.list_bits + choice_.on_demand_bits.value_or(0);
    const auto [fewer, more] = std::minmax({log2_choices(left), log2_choices(right)});
    int bits = bits_to_clamp(more - wanted);
    if (!choice_.clamping.empty()) {
      bits = choice_.clamping[0];
    } else if (!choice_.complete) {
      // The levels above and the root need about list_bits each.
      const int levels =
          std::countr_zero<unsigned>(choice_.leaves) + (builds_one_input(shape_, choice_) ? 1 : 0);
      bits =
          std::min({static_cast<int>(std::floor(fewer - wanted + size_tolerance)),
                    usable_bits_ - levels * choice_.list_bits, clampable(left), clampable(right)});
    }
    for (List* leaf : {&left, &right}) {
      leaf->zero_bits = std::max(bits, 0);
      if (!choice_.complete) cut_leaf(*leaf, wanted + leaf->zero_bits);
      if (choice_.on_demand_bits && has_inner_table(*leaf)) leaf->keep = Keep::on_demand;
    }
  }

  int clampable(const List& leaf) const {
    if (choice_.precomputation == Precomputation::full) return usable_bits_;
    if (choice_.precomputation == Precomputation::none || !has_inner_table(leaf)) return 0;
    return static_cast<int>(log2_size(leaf.slots.back()));
  }

  // Siblings are clamped alike, by as much as the larger one needs. Where leaves are short, the
  // first levels so clear fewer bits and the lists grow, as Minder and Sinclair propose.
  void add_level(int first, int count, int level) {
    const auto wanted_bits = [&](int left) {
      return plan_.lists[left].zero_bits +
             (level < std::ssize(choice_.clamping)
                  ? choice_.clamping[level]
                  : bits_to_clamp(sizes_[left] + sizes_[left + 1] - choice_.list_bits));
    };
    for (int left = first; left < first + count; left += 2) {
      const int beside = count == 2 ? left : first + ((left - first) ^ 2);
      const int zero_bits = std::max(wanted_bits(left), wanted_bits(beside));
      sizes_.push_back(sizes_[left] + sizes_[left + 1] - (zero_bits - plan_.lists[left].zero_bits));
      plan_.lists.push_back({.left = left, .right = left + 1, .zero_bits = zero_bits});
    }
  }

  bool finish_root() {
    List& root = plan_.lists.back();
    const int below = plan_.lists[root.left].zero_bits;
    const double pairs = sizes_[root.left] + sizes_[root.right];
    root.zero_bits = shape_.filter ? usable_bits_ : shape_.bits;
    if (choice_.method == Method::pollard) {
      root.zero_bits = below + std::max(0, static_cast<int>(pairs) - pollard_root_bits);
    }
    double largest = -INFINITY;
    for (int list = 0; list < plan_.root(); ++list) {
      if (plan_.lists[list].keep != Keep::on_demand) largest = std::max(largest, sizes_[list]);
    }
    const bool is_filled = largest > choice_.list_bits - 1 || !choice_.clamping.empty();
    return is_filled && below <= usable_bits_ && root.zero_bits <= shape_.bits;
  }

  void choose_kept() {
    const auto keep = [&](int list) {
      if (plan_.lists[list].keep == Keep::round) plan_.lists[list].keep = Keep::kept;
    };
    const List& root = plan_.lists.back();
    if (plan_.lists[root.right].is_leaf()) return;
    if (choice_.method == Method::two_phase) {
      keep(root.left);
      keep(plan_.lists[root.right].left);
    } else if (choice_.method == Method::linearized) {
      for (const int half : {root.left, root.right}) {
        keep(plan_.lists[half].left);
        keep(plan_.lists[half].right);
      }
    }
  }

  const Shape& shape_;
  const TreeChoice& choice_;
  int usable_bits_;
  Plan plan_;
  std::vector<double> sizes_;  // log2 of each list's entries
};

}  // namespace

std::optional<Plan> build_tree(const Shape& shape, const TreeChoice& choice) {
  return TreeBuilder(shape, choice).build();
}

Plan self_join_tree(const Shape& shape) {
  Plan plan{.lists = {{.slots = {{0, 0, shape.blocks[0].size, 1}}}}};
  for (int level = 1; level <= shape.height; ++level) {
    plan.lists.push_back({.left = level - 1,
                          .right = level - 1,
                          .zero_bits = level * (shape.bits / (shape.height + 1))});
  }
  plan.lists.back().zero_bits = shape.bits;
  return plan;
}

bool is_complete(const Plan& plan, const Shape& shape) {
  if (shape.height > 0) return true;
  const bool meets_itself = plan.lists.back().joins_itself();
  if (!plan.linearized.empty() || plan.method == Method::pollard ||
      (meets_itself && plan.root() > 1)) {
    return false;
  }
  return std::ranges::all_of(plan.lists, [&](const List& list) {
    return std::ranges::all_of(
        list.slots, [&](const Slot& slot) { return slot.count == shape.blocks[slot.block].size; });
  });
}

}  // namespace wagner
