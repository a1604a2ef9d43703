#include "plan/planner.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/error.hpp"
#include "base/units.hpp"
#include "plan/plan_file.hpp"
#include "plan/tree.hpp"
#include "plan/tree_search.hpp"
#include "plan/validate.hpp"

namespace wagner {
namespace {

// With fewer expected solutions than 2^this, a plan must not leave any out.
constexpr double scarce_solutions_log2 = 4;
// No layout makes a tree this many times as fast as its reference time on the site's cores.
constexpr Amount layout_gain = 2;

void name_lists(Plan& plan, const Shape& shape) {
  const Geometry geometry = geometry_of(plan, shape);
  std::map<int, int> counts;
  for (int list = 0; list < plan.root(); ++list) {
    const int level = geometry[list].level;
    plan.lists[list].name = fmt::format("L{},{}", level, counts[level]++);
  }
  plan.lists.back().name = "root";
}

std::optional<std::string> method_flaw(Method method, const Shape& shape, const Pins& pins,
                                       Wanted wanted) {
  if (method == Method::wagner) return std::nullopt;
  if (shape.height > 0) return "does not apply: this problem defines its own tree";
  if (!wanted) return "cannot find all solutions; use \"wagner\"";
  if (method == Method::pollard && !is_collision(shape))
    return "finds only collisions; use \"wagner\"";
  if (method != Method::linearized) return std::nullopt;
  const auto flaw =
      linearization_flaw(shape, pins.linearized.empty() ? std::vector{2} : pins.linearized);
  return flaw ? std::optional("does not apply: " + *flaw) : std::nullopt;
}

class Planner {
 public:
  Planner(const Shape& shape, const Site& site, const Pins& pins, Wanted wanted)
      : shape_(shape), site_(site), pins_(pins), wanted_(wanted) {}

  std::optional<PricedPlan> search() {
    if (shape_.height > 0) {
      lay_out({self_join_tree(shape_)});
      return std::move(best_);
    }
    const bool needs_all = !wanted_ || log2_solutions(shape_) < scarce_solutions_log2;
    const bool may_be_complete = pins_.method.value_or(Method::wagner) <= Method::two_phase;
    if (needs_all && may_be_complete) search_methods(true);
    if (!best_ && wanted_) search_methods(false);
    return std::move(best_);
  }

  const std::string& flaw() const { return flaw_; }

 private:
  void search_methods(bool complete) {
    std::vector<RankedTree> trees;
    for (const Method method :
         {Method::wagner, Method::linearized, Method::two_phase, Method::pollard}) {
      if (pins_.method.value_or(method) != method || method_flaw(method, shape_, pins_, wanted_) ||
          (complete && method > Method::two_phase)) {
        continue;
      }
      add_trees(method, complete, trees);
    }
    std::ranges::stable_sort(trees, {}, &RankedTree::score);
    const Amount speed =
        layout_gain * site_.all_cores() * CoreRates{}.merge_ns / site_.rates.merge_ns;
    for (RankedTree& tree : trees) {
      if (best_ && fits(best_->cost.footprint, site_) && tree.score / speed > best_score_) break;
      lay_out(std::move(tree));
    }
  }

  // Under a budget every size that might fit is tried. Without one, the time falls with the size
  // and then rises, so the steps narrow round the best size.
  void add_trees(Method method, bool complete, std::vector<RankedTree>& trees) const {
    std::map<int, Amount> scores;
    const auto try_size = [&](int bits) {
      if (scores.contains(bits)) return;
      auto tree = best_tree(shape_, method, bits, pins_, wanted_, complete);
      scores[bits] = tree ? tree->score : INFINITY;
      if (tree) trees.push_back(std::move(*tree));
    };
    const auto best_size = [&] {
      return std::ranges::min_element(scores, {}, [](auto& row) { return row.second; })->first;
    };
    if (pins_.list_bits) {
      try_size(*pins_.list_bits);
      return;
    }
    int most = std::max(shape_.bits / 2 + 4, 30);
    if (!site_.unlimited) {
      const Amount room =
          static_cast<Amount>(site_.nodes) * (site_.memory_bytes + site_.disk_bytes);
      most = std::clamp(static_cast<int>(std::log2(room + 1)) - 2, 8, most);
    }
    int step = 1;
    while (most / step > 12) step *= 2;
    for (int bits = most; bits >= 0; bits -= step) try_size(bits);
    for (int bits = 0; bits <= most && !std::isfinite(scores[best_size()]); bits += 1 + bits / 16)
      try_size(bits);
    for (step /= 2; step >= 1; step /= 2) {
      const int centre = best_size();
      try_size(std::max(0, centre - step));
      try_size(std::min(most, centre + step));
    }
    if (site_.unlimited) return;
    // Smaller lists are slower, and are there for when the larger ones do not fit.
    const int centre = best_size();
    const int fitting =
        static_cast<int>(std::log2(static_cast<double>(site_.memory_bytes) + 1)) - 10;
    for (int bits = std::max(0, std::min(centre - 2, fitting)); bits <= std::min(most, centre + 1);
         ++bits)
      try_size(bits);
  }

  void lay_out(RankedTree tree) {
    const Shape shape = working_shape(shape_, tree.plan.linearized);
    name_lists(tree.plan, shape);
    auto priced = choose_layouts(std::move(tree.plan), shape, site_, pins_, wanted_, flaw_);
    if (!priced) return;
    const Amount score = priced->cost.expected_seconds * tree.penalty;
    const bool both_fit =
        best_ && fits(best_->cost.footprint, site_) && fits(priced->cost.footprint, site_);
    if (best_ && !(both_fit ? score < best_score_ : is_better(priced->cost, best_->cost, site_)))
      return;
    best_ = std::move(priced);
    best_score_ = score;
  }

  const Shape& shape_;
  const Site& site_;
  const Pins& pins_;
  Wanted wanted_;
  std::optional<PricedPlan> best_;
  Amount best_score_ = 0;
  std::string flaw_;
};

PricedPlan price_typed_plan(const Shape& shape, const Site& site, const Pins& pins, Wanted wanted) {
  Plan plan = read_plan(pins);
  if (plan.method == Method::linearized && plan.linearized.empty())
    pins.table.refuse_key("linearized", "is missing");
  const Shape working = working_shape(shape, plan.linearized);
  if (const auto flaw = find_flaw(plan, working, wanted))
    pins.table.refuse_key("list", "cannot run: " + *flaw);
  Cost cost = price(plan, working, site, wanted);
  return {std::move(plan), std::move(cost)};
}

// What the planner would do with the size left open.
std::string size_that_works(const Shape& shape, const Site& site, Pins pins, Wanted wanted) {
  pins.list_bits.reset();
  const auto priced = Planner(shape, site, pins, wanted).search();
  if (!priced || !fits(priced->cost.footprint, site)) return "";
  return fmt::format("list_bits = {} would work, in about {}", list_bits_of(priced->plan, shape),
                     format_seconds(priced->cost.expected_seconds));
}

}  // namespace

int list_bits_of(const Plan& plan, const Shape& shape) {
  const Geometry geometry = geometry_of(plan, working_shape(shape, plan.linearized));
  double largest = 0;
  for (int list = 0; list < plan.root(); ++list) {
    if (plan.lists[list].keep != Keep::on_demand)
      largest = std::max(largest, geometry[list].log2_entries);
  }
  return static_cast<int>(std::ceil(largest - 0.25));
}

PricedPlan choose_plan(const Shape& shape, const Site& site, const Pins& pins, Wanted wanted) {
  if (const auto flaw =
          pins.method ? method_flaw(*pins.method, shape, pins, wanted) : std::nullopt) {
    pins.table.refuse_key(pins.table.has("method") ? "method" : "linearized", *flaw);
  }
  if (pins.table.has("list")) return price_typed_plan(shape, site, pins, wanted);
  Planner planner(shape, site, pins, wanted);
  if (auto priced = planner.search()) return std::move(*priced);
  if (!planner.flaw().empty()) refuse("the keys of [plan] allow no plan: {}", planner.flaw());
  const std::string remedy = pins.list_bits ? size_that_works(shape, site, pins, wanted) : "";
  if (!remedy.empty())
    pins.table.refuse_key("list_bits", "is a size that no tree of this problem has; " + remedy);
  refuse(
      "no tree of this problem meets the keys of [plan]: its {} blocks cannot fill so many lists, "
      "or its {} bits so many levels. Remove `lists`, `leaves`, `clamping` or `method`",
      shape.blocks.size(), shape.bits);
}

void require_fit(const PricedPlan& priced, const Shape& shape, const Site& site, const Pins& pins,
                 Wanted wanted) {
  const Footprint& footprint = priced.cost.footprint;
  const auto missing = shortfall(footprint, site);
  if (!missing) return;
  const auto ample = [](Amount bytes) {
    return bytes < 16 * GiB ? fmt::format("{:.0f}MiB", std::ceil(bytes * 1.1 / MiB))
                            : fmt::format("{:.0f}GiB", std::ceil(bytes * 1.02 / GiB));
  };
  std::string remedy = "Give";
  if (footprint.memory_bytes > site.memory_bytes)
    remedy += " --memory " + ample(footprint.memory_bytes);
  if (footprint.storage_bytes > static_cast<Amount>(site.nodes) * site.disk_bytes) {
    remedy += " --capacity " + ample(footprint.storage_bytes) + " on a store with that much room";
  }
  if (footprint.memory_bytes + footprint.storage_bytes > 0x1p60)
    remedy = "Price it with `plan --unlimited`";
  const std::string smaller = pins.list_bits ? size_that_works(shape, site, pins, wanted) : "";
  refuse("{} needs {}. {}{}",
         pins.list_bits || pins.table.has("list") ? "the plan" : "the smallest plan", *missing,
         remedy, smaller.empty() ? "" : "; or " + smaller);
}

}  // namespace wagner
