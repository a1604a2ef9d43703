#include "plan/step_time.hpp"

#include <algorithm>
#include <cmath>

#include "problems/linearized.hpp"

namespace wagner {
namespace {

// Overheads that matter only for small lists, in nanoseconds.
constexpr double step_ns = 15e3;
constexpr double part_ns = 1.5e3;
constexpr double collective_ns = 60e3;
constexpr double commit_ns = 3e6;
constexpr double file_ns = 25e3;
// Pipelines fill and drain in every group, so this much of the faster resources' time shows.
constexpr double unhidden_share = 0.6;
// A pair that passes the engine's filter is rebuilt and checked in full.
constexpr double candidate_words = 300;
// One pass of the sort splits on this many bits, down to buckets of 2^12 entries.
constexpr double sort_pass_bits = 11;
constexpr double bucket_log2 = 12;
// A thread is worth starting for this many entries.
constexpr double thread_log2 = 15;

double words_of(int bits) {
  return std::ceil(bits / 64.0);
}
// Rates are measured on entries of 8 bytes. A wider one costs more, but not in proportion.
double width_factor(int entry_bytes) {
  return 0.6 + entry_bytes / 20.0;
}

class StepModel {
 public:
  StepModel(const Setting& setting, bool is_repeat)
      : setting_(setting), plan_(setting.plan), rates_(setting.site.rates), is_repeat_(is_repeat) {}

  StepTime time(int list, int workers) {
    const List& node = plan_.lists[list];
    Amount tasks = 0;
    if (node.is_leaf()) {
      enumerate(list, 0);
      tasks = std::max(Amount{1}, setting_.entries[list] / 4096);
    } else {
      setting_.for_children(list, [&](int child) { load(child); });
      join(list);
      tasks = power_of_two(plan_.lists[node.left].layout.part_bits);
    }
    if (list != plan_.root()) store(list);

    const Site& site = setting_.site;
    const auto nodes = static_cast<Amount>(site.nodes);
    const Amount cores = std::min<Amount>({tasks, useful_threads(plan_, setting_.geometry, list),
                                           static_cast<Amount>(site.all_ranks() * workers)});
    const Amount cpu = (ns_ + tasks * part_ns) / cores * 1e-9;
    const Amount disk = time_.disk_bytes / (nodes * site.disk_bytes_per_second);
    const Amount network = time_.network_bytes / (nodes * site.network_bytes_per_second);
    time_.limit = disk > std::max(cpu, network) ? Resource::disk
                  : network > cpu               ? Resource::network
                                                : Resource::cpu;
    const Amount slowest = std::max({cpu, disk, network});
    time_.seconds = slowest + unhidden_share * (cpu + disk + network - slowest) +
                    1e-9 * (step_ns + (site.all_ranks() > 1 ? collective_ns : 0) +
                            (time_.disk_bytes > 0 ? commit_ns : 0));
    return time_;
  }

 private:
  // Every part of a leaf that is made on demand passes over all its outer choices.
  void enumerate(int list, int part_bits) {
    const List& leaf = plan_.lists[list];
    const double inner = has_inner_table(leaf) ? log2_size(leaf.slots.back()) : 0;
    const Amount outer = power_of_two(log2_choices(leaf) - inner);
    const Amount probes = outer * power_of_two(part_bits);
    const Amount visited =
        probes * power_of_two(inner - std::min<double>(leaf.zero_bits + part_bits, inner + 1));
    const double value_words =
        words_of(working_end(plan_, setting_.geometry, setting_.shape, list));
    double choice_ns = setting_.shape.value_ns;
    if (leaf.slots.size() > 1 || leaf.slots[0].picks == 2) {
      choice_ns = 0;
      for (size_t slot = 0; slot + (inner > 0 ? 1 : 0) < leaf.slots.size(); ++slot) {
        const bool tabulated =
            setting_.shape.blocks[leaf.slots[slot].block].size <= max_tabulated_block;
        choice_ns += leaf.slots[slot].picks *
                     (tabulated ? (2 + value_words) * rates_.word_ns : setting_.shape.value_ns);
      }
    }
    const double entry_words = words_of(8 * setting_.geometry[list].entry_bytes());
    const bool has_runs = has_inner_runs(leaf, setting_.shape, leaf.zero_bits + part_bits);
    ns_ += (outer + power_of_two(inner)) * (choice_ns + 2 * entry_words * rates_.word_ns) +
           (has_runs ? 2.5 * probes : 1.5 * (probes + visited)) * rates_.merge_ns +
           setting_.entries[list] * (has_runs ? 0.5 : 2) * entry_words * rates_.word_ns;
    time_.operations += std::max(probes, visited);
  }

  void load(int list) {
    const List& node = plan_.lists[list];
    const ListGeometry& own = setting_.geometry[list];
    const Amount entries = setting_.entries[list];
    const double split_bits = own.log2_entries - node.layout.part_bits - bucket_log2;
    double passes = std::max(0.4, std::ceil((split_bits - 2) / sort_pass_bits));
    if (node.keep == Keep::on_demand) {
      enumerate(list, node.layout.part_bits);
      if (passes < 1) passes = 0;
    } else if (node.layout.on_disk) {
      time_.disk_bytes += setting_.bytes(list) + setting_.trail_bytes(list);
      ns_ += power_of_two(node.layout.part_bits) * file_ns +
             setting_.bytes(list) * 0.25 * rates_.word_ns;
    } else if (node.keep == Keep::kept && is_repeat_) {
      passes = 0.4;
    }
    double lookups = 0;
    if (own.is_recomputed()) {
      const bool for_classes =
          own.parent == plan_.root() && searches_classes(plan_, setting_.geometry, setting_.shape);
      lookups = picks_below(list) * ((for_classes ? 1 : words_of(own.needed_end - own.first_bit)) +
                                     (passes >= 1 && own.value_bits < split_bits ? 1 : 0));
    }
    ns_ += entries * (passes * rates_.sort_ns * width_factor(own.entry_bytes()) +
                      (1.2 * lookups + (own.has_trail ? 2 : 0)) * rates_.word_ns);
    time_.operations += entries;
  }

  double picks_below(int list) const {
    const List& node = plan_.lists[list];
    double picks = node.is_leaf() ? 0 : picks_below(node.left) + picks_below(node.right);
    // A pair's two indices take a division to find.
    for (const Slot& slot : node.slots) picks += slot.picks == 1 ? 1 : 6;
    return picks;
  }

  void join(int list) {
    const List& node = plan_.lists[list];
    const Amount inputs =
        setting_.entries[node.left] + (node.joins_itself() ? 0 : setting_.entries[node.right]);
    const Amount pairs = setting_.entries[list];
    time_.operations += pairs;
    if (list == plan_.root() && setting_.shape.filter) {
      ns_ += pairs * filter_chance(8) * candidate_words * rates_.word_ns;
      if (searches_classes(plan_, setting_.geometry, setting_.shape)) {
        search_classes(inputs, pairs);
        return;
      }
    }
    const ListGeometry& left = setting_.geometry[node.left];
    const double words =
        2 * words_of(left.needed_end - left.first_bit) +
        (list == plan_.root() ? 2 : 2 * words_of(setting_.geometry[list].position_bits));
    // A table has about as many chains as entries, so a longer key leaves pairs to turn down.
    const Amount visited = std::max(pairs, setting_.entries[node.left] / 2);
    ns_ += 1.5 * (inputs + visited) * rates_.merge_ns + pairs * words * rates_.word_ns;
  }

  double filter_chance(size_t groups) const {
    const Filter& filter = *setting_.shape.filter;
    double chance = 1;
    for (size_t group = 0; group < std::min(groups, filter.group_bits.size()); ++group) {
      chance *= light_chance(filter.group_bits[group], filter.max_weight);
    }
    return chance;
  }

  void search_classes(Amount inputs, Amount pairs) {
    const Filter& filter = *setting_.shape.filter;
    const double log2_class =
        setting_.geometry[plan_.lists.back().right].log2_entries - plan_.key_bits(plan_.root());
    const int lead = lead_bits(log2_class, filter);
    const Amount tile_fill = std::min(Amount{1}, power_of_two(log2_class - lead) / tile_entries);
    const double lead_chance = light_chance(lead, filter.max_weight);
    const double second_chance = filter_chance(5) / filter_chance(1) * lead_chance;
    ns_ += inputs * (rates_.sort_ns + 400 * rates_.filter_pair_ns / tile_fill) +
           pairs * (0.8 * lead_chance * rates_.filter_pair_ns / tile_fill +
                    second_chance * 2 * rates_.word_ns);
  }

  void store(int list) {
    const Site& site = setting_.site;
    const Amount bytes = setting_.bytes(list);
    const int part_bits = plan_.lists[list].layout.part_bits;
    // More parts than the cache has room for slow the presort.
    const double spread = 1.2 + 0.15 * std::clamp(part_bits - 9, -4, 8);
    ns_ += setting_.entries[list] * rates_.presort_ns * spread *
           width_factor(setting_.geometry[list].entry_bytes());
    const auto leaving = [](uint64_t shares) { return 1 - 1 / static_cast<Amount>(shares); };
    ns_ += bytes * leaving(site.all_ranks()) * 0.6 * rates_.word_ns;
    time_.network_bytes = bytes * leaving(site.nodes);
    if (!setting_.is_on_disk(list)) return;
    time_.disk_bytes += bytes;
    ns_ += bytes * 0.4 * rates_.word_ns + power_of_two(part_bits) * file_ns;
  }

  const Setting& setting_;
  const Plan& plan_;
  const CoreRates& rates_;
  bool is_repeat_;
  Amount ns_ = 0;  // on one core
  StepTime time_;
};

}  // namespace

Amount power_of_two(double exponent) {
  if (std::abs(exponent) < 1000) return std::exp2(exponent);
  return std::exp2(static_cast<Amount>(std::clamp(exponent, -8000.0, 8000.0)));
}

Setting::Setting(const Plan& its_plan, const Shape& its_shape, const Site& its_site)
    : plan(its_plan), shape(its_shape), site(its_site), geometry(geometry_of(plan, shape)) {
  entries.reserve(geometry.size());
  for (const ListGeometry& list : geometry) entries.push_back(power_of_two(list.log2_entries));
}

Amount Setting::trail_bytes(int list) const {
  const int bytes = (geometry[list].position_bits + 7) / 8;
  return geometry[list].has_trail ? entries[list] * bytes : 0;
}

StepTime time_step(const Setting& setting, int list, int workers, bool is_repeat) {
  return StepModel(setting, is_repeat).time(list, workers);
}

double useful_threads(const Plan& plan, const Geometry& geometry, int list) {
  const List& node = plan.lists[list];
  const double inputs =
      node.is_leaf()
          ? log2_choices(node) - (has_inner_table(node) ? log2_size(node.slots.back()) : 0)
          : std::max(geometry[node.left].log2_entries, geometry[node.right].log2_entries);
  return std::exp2(
      std::clamp(std::max(inputs, geometry[list].log2_entries) - thread_log2, 0.0, 60.0));
}

int lead_bits(double log2_class_entries, const Filter& filter) {
  const double tiles = log2_class_entries - std::log2(tile_entries);
  return static_cast<int>(std::clamp<double>(std::floor(tiles + 0.35), 0, filter.group_bits[0]));
}

}  // namespace wagner
