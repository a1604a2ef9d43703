#include "plan/tree_search.hpp"

#include <algorithm>
#include <cmath>

#include "plan/layouts.hpp"
#include "plan/tree.hpp"
#include "plan/validate.hpp"
#include "problems/linearized.hpp"

namespace wagner {
namespace {

constexpr int max_leaves = 1024;
constexpr int max_on_demand_bits = 3;
// Leaves on demand save the storing of lists, which no tree with more leaves is limited by.
constexpr int max_on_demand_leaves = 32;
constexpr Amount exhaustion_penalty = 1e4;

// As even as can be, with the larger groups first.
std::vector<int> spread_columns(int blocks, int spanned) {
  std::vector<int> columns(blocks, 1 + spanned / blocks);
  for (int block = 0; block < spanned % blocks; ++block) ++columns[block];
  return columns;
}

class TreeSearch {
 public:
  TreeSearch(const Shape& shape, const Pins& pins, Wanted wanted)
      : shape_(shape), pins_(pins), wanted_(wanted) {}

  std::optional<RankedTree> run(TreeChoice choice) {
    const bool meets_itself =
        is_collision(shape_) && (choice.method == Method::linearized ||
                                 (choice.method == Method::wagner && shape_.blocks.size() == 1));
    const int least = choice.method == Method::two_phase ? 4 : meets_itself ? 1 : 2;
    const int most =
        std::min<int>(max_leaves, static_cast<int>(shape_.blocks.size()) * shape_.blocks[0].picks);
    Amount previous = INFINITY;
    for (choice.leaves = least; choice.leaves <= most; choice.leaves *= 2) {
      if (pins_.lists.value_or(choice.leaves) != choice.leaves) continue;
      const Amount score =
          choice.method == Method::linearized ? try_linearizations(choice) : try_leaves(choice);
      if (score > 4 * previous) break;
      previous = std::min(previous, score);
    }
    return std::move(best_);
  }

 private:
  template <typename Try>
  Amount for_each_kind_of_leaf(TreeChoice choice, Try&& attempt) {
    Amount best = INFINITY;
    if (!pins_.on_demand.value_or(false)) {
      for (const auto precomputation :
           {Precomputation::indexed, Precomputation::full, Precomputation::none}) {
        choice.precomputation = precomputation;
        const Amount score = attempt(choice);
        const bool changes_nothing =
            choice.complete || !choice.clamping.empty() || !leaves_are_too_large(choice);
        best = std::min(best, score);
        if (changes_nothing) break;
      }
    }
    if (!pins_.on_demand.value_or(choice.leaves <= max_on_demand_leaves && choice.list_bits <= 48))
      return best;
    choice.precomputation = Precomputation::none;
    Amount previous = INFINITY;
    for (int bits = 0; bits <= max_on_demand_bits; ++bits) {
      choice.on_demand_bits = bits;
      const Amount score = attempt(choice);
      if (score >= previous && std::isfinite(score)) break;
      previous = score;
      best = std::min(best, score);
    }
    return best;
  }

  bool leaves_are_too_large(const TreeChoice& choice) const {
    const auto blocks = static_cast<double>(shape_.blocks.size() - choice.linearized.size());
    const uint64_t largest = std::ranges::max(shape_.blocks, {}, &Block::size).size;
    return std::ceil(blocks / choice.leaves) * shape_.blocks[0].picks * std::log2(largest) >
           choice.list_bits;
  }

  Amount try_leaves(const TreeChoice& choice) {
    return for_each_kind_of_leaf(choice, [&](const TreeChoice& kind) { return evaluate(kind); });
  }

  // The tree gets just enough blocks to fill its leaves, or one more or fewer for each.
  Amount try_linearizations(TreeChoice choice) {
    if (!pins_.linearized.empty()) {
      choice.linearized = pins_.linearized;
      return try_leaves(choice);
    }
    const double block_bits = std::max(1.0, std::log2(static_cast<double>(shape_.blocks[0].size)));
    const int filling = std::max(1, static_cast<int>(std::ceil(choice.list_bits / block_bits)));
    const int most = (static_cast<int>(shape_.blocks.size()) - 1) / choice.leaves;
    Amount best = INFINITY;
    for (int each = std::max(1, std::min(most, filling) - 1); each <= std::min(most, filling + 1);
         ++each) {
      choice.linearized.assign(shape_.blocks.size() - static_cast<size_t>(each) * choice.leaves, 2);
      best = std::min(best, for_each_kind_of_leaf(
                                choice, [&](const TreeChoice& kind) { return try_spans(kind); }));
    }
    return best;
  }

  // A larger span leaves larger classes at the root. The time has one dip for classes of about one
  // entry and another for those that fill the tiles, so the search descends from both.
  Amount try_spans(TreeChoice choice) {
    const int blocks = static_cast<int>(choice.linearized.size());
    if (linearization_flaw(shape_, choice.linearized)) return INFINITY;
    const auto tree = build_tree(linearized_shape(shape_, choice.linearized), choice);
    if (!tree) return INFINITY;
    const int uncleared = shape_.bits - tree->lists[tree->lists.back().left].zero_bits;
    const int columns =
        static_cast<int>(std::min<uint64_t>(max_linearized_columns, shape_.blocks.back().size));
    const int most = std::max(blocks, std::min(uncleared, blocks * (columns - 1)));
    const auto score_of = [&](int spanned) {
      if (spanned < blocks || spanned > most) return static_cast<Amount>(INFINITY);
      choice.linearized = spread_columns(blocks, spanned);
      return evaluate(choice);
    };
    Amount best = INFINITY;
    for (const int log2_class : {0, 14}) {
      int spanned = std::clamp(uncleared - choice.list_bits + log2_class, blocks, most);
      Amount score = score_of(spanned);
      if (best_ && score > 8 * best_->score) {
        best = std::min(best, score);
        continue;
      }
      for (const int step : {1, -1}) {
        for (Amount next = score_of(spanned + step); next < score;
             next = score_of(spanned + step)) {
          score = next;
          spanned += step;
        }
      }
      best = std::min(best, score);
    }
    return best;
  }

  Amount evaluate(const TreeChoice& choice) {
    const Shape shape = working_shape(shape_, choice.linearized);
    std::optional<Plan> plan = build_tree(shape, choice);
    if (!plan || (choice.on_demand_bits && plan->lists[0].keep != Keep::on_demand)) return INFINITY;
    set_reference_layouts(*plan, shape);
    Odds odds;
    const Amount seconds = reference_seconds(*plan, shape, wanted_, odds);
    // A plan that runs out of rounds is quick, but gives only a share of what is wanted.
    const Amount share =
        std::min(odds.chance, odds.rounds * odds.round_solutions / wanted_.value_or(1));
    const Amount penalty =
        is_complete(*plan, shape) ? 1 : (1 + exhaustion_penalty * (1 - share)) / std::pow(share, 3);
    if (!best_ || seconds * penalty < best_->score) {
      best_ = {std::move(*plan), choice.list_bits, penalty, seconds * penalty};
    }
    return seconds * penalty;
  }

  const Shape& shape_;
  const Pins& pins_;
  Wanted wanted_;
  std::optional<RankedTree> best_;
};

}  // namespace

Shape working_shape(const Shape& shape, const std::vector<int>& linearized) {
  return linearized.empty() ? shape : linearized_shape(shape, linearized);
}

std::optional<RankedTree> best_tree(const Shape& shape, Method method, int list_bits,
                                    const Pins& pins, Wanted wanted, bool complete) {
  return TreeSearch(shape, pins, wanted)
      .run({.method = method,
            .list_bits = list_bits,
            .clamping = pins.clamping,
            .complete = complete});
}

}  // namespace wagner
