#include "plan/layouts.hpp"

#include <algorithm>
#include <cmath>

#include "plan/constants.hpp"
#include "plan/validate.hpp"

namespace wagner {
namespace {

using enum Representation;

constexpr int log2_parts_for_each_rank = 9;
// A part should be worth a task, or a file, and be sorted in one pass.
constexpr double least_part_log2 = 12;
constexpr double least_disk_part_log2 = 14;
// Files of the store grow to this size before they pass the count that groups need.
constexpr double good_disk_part_log2 = 17;
constexpr int fewer_disk_part_bits = 3;
constexpr double most_part_log2 = 22;
// A part of a leaf that is made on demand is joined in the cache.
constexpr double on_demand_part_log2 = 14;
// Whole classes make the parts of a filtered root, up to this many bits beyond the usual.
constexpr int class_part_bits = 3;
// The root compares this many bits more than its pairs need. The verifier checks the rest.
constexpr int root_margin_bits = 6;
// With narrower keys, a zero sum of different entries is too likely to drop unchecked.
constexpr int least_bits_for_references = 16;
constexpr int most_height_for_positions = 10;

enum class Place { ram, kept_on_disk, rounds_on_disk, disk };

struct LayoutChoice {
  std::vector<Representation> levels{value_and_positions};
  std::vector<Representation> recovery_levels{value_and_positions};
  int position_bits = 0;
  int key_bits = 0;
  Place place = Place::ram;
  int more_part_bits = 0;
  std::optional<int> part_bits;
};

class Arranger {
 public:
  Arranger(Plan& plan, const Shape& shape, uint64_t ranks)
      : plan_(plan),
        shape_(shape),
        geometry_(geometry_of(plan, shape)),
        space_(plan, shape),
        usual_part_bits_(log2_parts_for_each_rank + static_cast<int>(std::ceil(std::log2(ranks)))) {
  }

  void apply(const LayoutChoice& choice) {
    for (int list = plan_.root(); list >= 0; --list) {
      const List& node = plan_.lists[list];
      if (node.is_leaf()) continue;
      const int part_bits = part_bits_below(list, choice);
      for (const int child : {node.left, node.right}) lay_out(child, part_bits, choice);
    }
    if (shape_.filter || shape_.height > 0 || plan_.method == Method::pollard) return;
    List& root = plan_.lists.back();
    const double pairs = geometry_[root.left].log2_entries + geometry_[root.right].log2_entries;
    const int compared = plan_.lists[root.left].zero_bits +
                         std::max(checksum_key_bits, static_cast<int>(pairs) + root_margin_bits);
    root.zero_bits = plan_.needs_recovery() ? shape_.bits : std::min(shape_.bits, compared);
  }

  int height() const { return geometry_.back().level; }

 private:
  bool is_on_disk(int list, Place place) const {
    if (plan_.lists[list].keep == Keep::on_demand) return false;
    const bool is_kept = plan_.lists[list].keep == Keep::kept;
    return place == Place::disk || (place == Place::kept_on_disk && is_kept) ||
           (place == Place::rounds_on_disk && !geometry_[list].is_setup);
  }

  int part_bits_below(int join, const LayoutChoice& choice) const {
    const List& node = plan_.lists[join];
    const double size =
        std::max(geometry_[node.left].log2_entries, geometry_[node.right].log2_entries);
    const int key_bits = join == plan_.root()
                             ? std::min(plan_.key_bits(join), std::max(0, static_cast<int>(size)))
                             : plan_.key_bits(join);
    const bool on_disk =
        is_on_disk(node.left, choice.place) || is_on_disk(node.right, choice.place);
    const double worthwhile =
        on_disk ? std::clamp<double>(usual_part_bits_ - fewer_disk_part_bits,
                                     size - good_disk_part_log2, size - least_disk_part_log2)
                : size - least_part_log2;
    double bits = std::max(std::min<double>(usual_part_bits_, worthwhile), size - most_part_log2);
    if (join == plan_.root() && shape_.filter && !on_disk && size - key_bits >= least_part_log2 &&
        key_bits <= usual_part_bits_ + class_part_bits) {
      bits = key_bits;
    }
    bits = choice.part_bits ? *choice.part_bits : bits + choice.more_part_bits;
    for (const int child : {node.left, node.right}) {
      const List& leaf = plan_.lists[child];
      if (leaf.keep != Keep::on_demand) continue;
      // Past the bits of its table, a leaf's parts would each cost more than they hold.
      const double indexed = log2_size(leaf.slots.back()) - leaf.zero_bits;
      bits = std::min(size - on_demand_part_log2, std::max(indexed, size - most_part_log2)) +
             choice.more_part_bits;
    }
    const int most = std::min(
        max_part_bits, space_.varies_at(join) ? unvaried_key_bits(plan_.key_bits(join)) : key_bits);
    return std::clamp(static_cast<int>(std::floor(bits + 0.5)), 0, most);
  }

  void lay_out(int list, int part_bits, const LayoutChoice& choice) {
    List& node = plan_.lists[list];
    const auto at_level = [&](const std::vector<Representation>& levels) {
      const auto on_level = [&](size_t level) {
        return levels[std::min(level, levels.size() - 1)];
      };
      Representation representation = on_level(geometry_[list].level);
      // What is never stored need not be small, and gives its parent just what that keeps.
      if (node.keep == Keep::on_demand)
        representation = on_level(1) == value ? value : value_and_positions;
      if (node.is_leaf() && representation == references) representation = value_and_positions;
      return representation;
    };
    node.layout = {at_level(choice.levels), 0, 0, part_bits, is_on_disk(list, choice.place)};
    if (node.layout.representation == compressed) node.layout.position_bits = choice.position_bits;
    if (node.layout.representation == positions &&
        geometry_[list].log2_entries - part_bits > on_demand_part_log2 + 2) {
      node.layout.key_bits = choice.key_bits;
    }
    node.recovery = {at_level(choice.recovery_levels), 0, 0, part_bits,
                     is_on_disk(list, choice.place == Place::ram ? Place::ram : Place::disk)};
  }

  Plan& plan_;
  const Shape& shape_;
  Geometry geometry_;
  ConstantSpace space_;
  int usual_part_bits_;
};

std::vector<Representation> stacked(Representation lower, int count, Representation upper) {
  std::vector<Representation> levels(count, lower);
  levels.push_back(upper);
  return levels;
}

std::vector<LayoutChoice> representation_choices(const Plan& plan, const Shape& shape,
                                                 const Pins& pins, int height) {
  std::vector<LayoutChoice> choices;
  const bool recomputes = can_recompute(shape);
  const auto add = [&](const std::vector<Representation>& levels, int key_bits = 0) {
    choices.push_back({.levels = levels,
                       .position_bits = pins.position_bits,
                       .key_bits = key_bits,
                       .part_bits = pins.part_bits});
    const bool recovers =
        plan.method == Method::pollard || levels.back() == value || levels.back() == compressed;
    if (!recovers || !recomputes) return;
    choices.push_back(choices.back());
    choices.back().recovery_levels = {positions};
  };
  if (!pins.representations.empty()) {
    add(pins.representations);
  } else if (shape.height > 0) {
    const bool is_narrow = shape.bits / (shape.height + 1) < least_bits_for_references;
    add({is_narrow && shape.height <= most_height_for_positions ? value_and_positions
                                                                : references});
  } else if (plan.method == Method::two_phase || plan.method == Method::pollard) {
    add({value});
    if (plan.method == Method::two_phase) add({compressed});
    for (int low = 1; recomputes && low < std::min(height, 4); ++low)
      add(stacked(positions, low, value));
    if (plan.method == Method::two_phase && shape.distinct) add({value_and_positions});
  } else {
    add({value_and_positions});
    if (!recomputes) return choices;
    add({positions});
    add({positions}, 8);
    for (int low = 1; low < std::min(height, 4); ++low)
      add(stacked(positions, low, value_and_positions), 8);
  }
  return choices;
}

std::vector<Place> places_for(const Plan& plan, const Shape& shape, const Site& site,
                              const Pins& pins) {
  if (pins.on_disk) return {*pins.on_disk ? Place::disk : Place::ram};
  if (site.unlimited) return {Place::ram};
  const bool keeps =
      std::ranges::any_of(plan.lists, [](const List& list) { return list.keep == Keep::kept; });
  if (!keeps || shape.height > 0) return {Place::ram, Place::disk};
  return {Place::ram, Place::kept_on_disk, Place::rounds_on_disk, Place::disk};
}

Amount excess(const Footprint& footprint, const Site& site) {
  // A byte of memory is harder to come by than a byte of disk.
  return std::max<Amount>(0, footprint.memory_bytes - site.memory_bytes) * site.nodes * 16 +
         std::max<Amount>(
             0, footprint.storage_bytes - static_cast<Amount>(site.nodes) * site.disk_bytes);
}

}  // namespace

bool is_better(const Cost& first, const Cost& second, const Site& site) {
  const bool first_fits = fits(first.footprint, site);
  if (first_fits != fits(second.footprint, site)) return first_fits;
  if (first_fits) return first.expected_seconds < second.expected_seconds;
  return excess(first.footprint, site) < excess(second.footprint, site);
}

void set_reference_layouts(Plan& tree, const Shape& shape) {
  Arranger(tree, shape, 1).apply({});
}

std::optional<PricedPlan> choose_layouts(Plan tree, const Shape& shape, const Site& site,
                                         const Pins& pins, Wanted wanted, std::string& flaw) {
  Arranger arranger(tree, shape, site.all_ranks());
  std::optional<PricedPlan> best;
  // Smaller parts need smaller buffers, until their open chunks outweigh that.
  const auto try_place = [&](LayoutChoice choice) {
    for (Amount memory = INFINITY;; ++choice.more_part_bits) {
      arranger.apply(choice);
      if (const auto found = find_flaw(tree, shape, wanted)) {
        flaw = *found;
        return false;
      }
      Cost cost = price(tree, shape, site, wanted);
      const Footprint footprint = cost.footprint;
      if (!best || is_better(cost, best->cost, site)) best = {tree, std::move(cost)};
      const bool has_all_workers = footprint.sizing.workers == std::max(1, site.cores / site.ranks);
      if ((fits(footprint, site) && has_all_workers) || choice.part_bits ||
          footprint.memory_bytes > memory * 0.99) {
        return fits(footprint, site);
      }
      memory = footprint.memory_bytes;
    }
  };
  for (LayoutChoice& choice : representation_choices(tree, shape, pins, arranger.height())) {
    for (const Place place : places_for(tree, shape, site, pins)) {
      choice.place = place;
      if (try_place(choice) && place == Place::ram) break;
    }
  }
  return best;
}

}  // namespace wagner
