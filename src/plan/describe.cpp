#include "plan/describe.hpp"

#include <fmt/format.h>

#include <cfloat>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/units.hpp"
#include "plan/planner.hpp"
#include "plan/tree.hpp"
#include "plan/tree_search.hpp"

namespace wagner {
namespace {

// A longer table shows only the first list of each level.
constexpr size_t max_table_rows = 64;

constexpr std::array resource_names{"cpu", "disk", "network"};
constexpr std::array phase_names{"setup", "round", "recovery"};

Json figure(Amount value) {
  return value <= DBL_MAX ? Json(static_cast<double>(value)) : Json();
}
Json whole(Amount value) {
  return value < 0x1p63 ? Json(static_cast<uint64_t>(std::round(value))) : figure(value);
}
double log2_of(Amount value) {
  return static_cast<double>(std::log2(std::max(value, LDBL_MIN)));
}

std::string format_runs(Amount runs) {
  return runs < 1e6 ? fmt::format("{:.{}f}", static_cast<double>(runs), runs < 10 ? 2 : 1)
                    : format_count(runs);
}

Amount leaf_bytes(const Setting& setting) {
  Amount bytes = 0;
  for (int list = 0; list < setting.plan.root(); ++list) {
    if (setting.plan.lists[list].is_leaf()) bytes += setting.bytes(list);
  }
  return bytes;
}

size_t leaf_count(const Plan& plan) {
  return std::ranges::count_if(plan.lists, &List::is_leaf);
}

Json list_figures(const Setting& setting, int list) {
  const List& node = setting.plan.lists[list];
  const ListGeometry& own = setting.geometry[list];
  const bool is_root = list == setting.plan.root();
  Json row{{"name", node.name}};
  if (!node.is_leaf()) {
    row.update({{"left", setting.plan.lists[node.left].name},
                {"right", setting.plan.lists[node.right].name}});
  }
  row.update({{"keep", name_of(node.keep)},
              {"entries", figure(setting.entries[list])},
              {"log2_entries", own.log2_entries},
              {"zero_bits", node.zero_bits},
              {"open_bits", setting.shape.bits - node.zero_bits},
              {"representation", name_of(node.layout.representation)},
              {"part_bits", node.layout.part_bits},
              {"entry_bytes", is_root ? 0 : own.entry_bytes()},
              {"bytes", whole(setting.is_stored(list) ? setting.bytes(list) : 0)},
              {"place", setting.is_on_disk(list) ? "disk" : "ram"}});
  return row;
}

// The longest that a kill can cost: a group of a step on disk, or else a whole round.
Amount checkpoint_seconds(const PricedPlan& priced) {
  const Cost& cost = priced.cost;
  if (cost.footprint.ram_list_bytes > 0)
    return std::max(cost.setup_seconds + cost.round_seconds, cost.recovery_seconds);
  Amount longest = 0;
  for (const PricedStep& step : cost.steps) longest = std::max(longest, step.time.seconds);
  return longest / cost.footprint.sizing.groups;
}

std::string linearized_text(const std::vector<int>& columns) {
  std::map<int, int> blocks;
  for (const int count : columns) ++blocks[count];
  std::vector<std::string> pieces;
  pieces.reserve(blocks.size());
  for (const auto& [count, times] : blocks)
    pieces.push_back(fmt::format("{} columns in {} block{}", count, times, times == 1 ? "" : "s"));
  return fmt::format("{}", fmt::join(pieces, ", "));
}

bool is_shown(const Setting& setting, int list) {
  return setting.plan.lists.size() <= max_table_rows || list == 0 ||
         setting.geometry[list].level != setting.geometry[list - 1].level;
}

std::string tree_table(const Setting& setting) {
  constexpr std::string_view row =
      "  {:<7} {:<14} {:>9} {:>5} {:>5}  {:<16} {:>5} {:>6} {:>11}  {}\n";
  std::string text = fmt::format(row, "List", "Made from", "Entries", "Zero", "Open",
                                 "Representation", "Entry", "Parts", "Bytes", "Held");
  for (int list = 0; list <= setting.plan.root(); ++list) {
    if (!is_shown(setting, list)) continue;
    const List& node = setting.plan.lists[list];
    const ListGeometry& own = setting.geometry[list];
    int picks = 0;
    for (const Slot& slot : node.slots) picks += slot.picks;
    const std::string source =
        node.is_leaf()
            ? fmt::format("{} pick{}", picks, picks == 1 ? "" : "s")
            : setting.plan.lists[node.left].name + " " + setting.plan.lists[node.right].name;
    const bool is_root = list == setting.plan.root();
    const char* span = node.keep == Keep::kept ? "kept" : own.is_setup ? "once" : "each round";
    const std::string held =
        is_root ? "searched"
        : node.keep == Keep::on_demand
            ? "on demand"
            : fmt::format("{}, {}", span, node.layout.on_disk ? "on disk" : "in RAM");
    text += fmt::format(row, node.name, source, fmt::format("2^{:.4g}", own.log2_entries),
                        node.zero_bits, setting.shape.bits - node.zero_bits,
                        is_root ? "" : name_of(node.layout.representation),
                        is_root ? "" : fmt::format("{} B", own.entry_bytes()),
                        is_root ? "" : std::to_string(1 << node.layout.part_bits),
                        setting.is_stored(list) ? format_bytes(setting.bytes(list)) : "", held);
  }
  if (setting.plan.lists.size() > max_table_rows)
    text += "  Only the first list of each level is shown; --json has all.\n";
  return text;
}

// Steps of one phase and level share a row.
std::string step_table(const Setting& setting, const Cost& cost) {
  struct Row {
    int steps = 0;
    Amount seconds = 0;
    Resource limit = Resource::cpu;
  };
  std::map<std::tuple<Phase, int, Resource>, Row> rows;
  for (const PricedStep& step : cost.steps) {
    Row& row = rows[{step.phase, setting.geometry[step.list].level, step.time.limit}];
    row = {row.steps + 1, row.seconds + step.time.seconds, step.time.limit};
  }
  constexpr std::string_view line = "  {:<9} {:<8} {:>5} {:>14}  {}\n";
  std::string text = fmt::format(line, "Phase", "Builds", "Steps", "Time", "Limited by");
  for (const auto& [key, row] : rows) {
    const auto [phase, level, limit] = key;
    text += fmt::format(
        line, phase_names[static_cast<int>(phase)],
        level == setting.geometry.back().level ? "root" : fmt::format("level {}", level), row.steps,
        format_seconds(row.seconds), resource_names[static_cast<int>(limit)]);
  }
  return text;
}

}  // namespace

Json plan_figures(const PricedPlan& priced, const Shape& shape, const Site& site) {
  const auto& [plan, cost] = priced;
  const Shape working = working_shape(shape, plan.linearized);
  const Setting setting(plan, working, site);
  Json figures{{"method", name_of(plan.method)},
               {"list_bits", list_bits_of(plan, shape)},
               {"leaves", leaf_count(plan)},
               {"linearized", plan.linearized},
               {"fits", fits(cost.footprint, site)},
               {"expected_runs", figure(cost.odds.expected_runs)},
               {"round_chance", figure(cost.odds.round_chance)},
               {"chance", figure(cost.odds.chance)},
               {"list_bytes", whole(cost.footprint.list_bytes)},
               {"leaf_bytes", whole(leaf_bytes(setting))},
               {"storage_bytes", whole(cost.footprint.storage_bytes)},
               {"memory_bytes", whole(cost.footprint.memory_bytes)},
               {"disk_traffic_bytes", whole(cost.disk_bytes)},
               {"network_traffic_bytes", whole(cost.network_bytes)},
               {"expected_seconds", figure(cost.expected_seconds)},
               {"median_seconds", figure(cost.seconds_for(cost.odds.rounds_for(0.5)))},
               {"p95_seconds", figure(cost.seconds_for(cost.odds.rounds_for(0.95)))},
               {"setup_seconds", figure(cost.setup_seconds)},
               {"round_seconds", figure(cost.round_seconds)},
               {"recovery_seconds", figure(cost.recovery_seconds)},
               {"checkpoint_seconds", figure(checkpoint_seconds(priced))},
               {"rebuild_seconds",
                figure(std::max(cost.setup_seconds + cost.round_seconds, cost.recovery_seconds))},
               {"log2_solutions", log2_solutions(shape)},
               {"log2_runs", log2_of(cost.odds.expected_runs)},
               {"log2_seconds", log2_of(cost.expected_seconds)},
               {"log2_operations", log2_of(cost.operations)},
               {"log2_memory", log2_of(cost.footprint.list_bytes)},
               {"site",
                {{"name", site.name},
                 {"nodes", site.nodes},
                 {"ranks", site.ranks},
                 {"cores", site.cores},
                 {"memory_bytes", site.memory_bytes},
                 {"disk_bytes", site.disk_bytes},
                 {"disk_bytes_per_second", site.disk_bytes_per_second},
                 {"network_bytes_per_second", site.network_bytes_per_second}}}};
  for (int list = 0; list <= plan.root(); ++list)
    figures["lists"].push_back(list_figures(setting, list));
  for (const PricedStep& step : cost.steps) {
    figures["steps"].push_back({{"list", plan.lists[step.list].name},
                                {"phase", phase_names[static_cast<int>(step.phase)]},
                                {"seconds", figure(step.time.seconds)},
                                {"limit", resource_names[static_cast<int>(step.time.limit)]}});
  }
  return figures;
}

std::string plan_summary(const PricedPlan& priced, const Shape& shape) {
  const auto& [plan, cost] = priced;
  const size_t leaves = leaf_count(plan);
  std::string text =
      fmt::format("Method: {}, with {} {} and lists of 2^{} entries", name_of(plan.method), leaves,
                  leaves == 1 ? "leaf" : "leaves", list_bits_of(plan, shape));
  if (!plan.linearized.empty())
    text += fmt::format(", and {} blocks linearized", plan.linearized.size());
  const Footprint& footprint = cost.footprint;
  return text + fmt::format("\nPredicted: {} runs and {} on average, in {} of memory and {}",
                            format_runs(cost.odds.expected_runs),
                            format_seconds(cost.expected_seconds),
                            format_bytes(footprint.memory_bytes),
                            footprint.storage_bytes > 0
                                ? format_bytes(footprint.storage_bytes) + " of storage"
                                : "no storage");
}

std::string odds_warning(const PricedPlan& priced, const Shape& shape) {
  const Amount chance = priced.cost.odds.chance;
  if (chance >= 0.5) return "";
  const bool complete = is_complete(priced.plan, working_shape(shape, priced.plan.linearized));
  return fmt::format("No solution is likely: for random values the odds are 1 in {}. {}",
                     format_runs(1 / chance),
                     complete ? "The search is exhaustive, so it finds one if there is one."
                              : "This plan searches only part of the problem.");
}

std::string plan_report(const PricedPlan& priced, const Shape& shape, const Site& site) {
  const auto& [plan, cost] = priced;
  const Shape working = working_shape(shape, plan.linearized);
  const Setting setting(plan, working, site);
  std::string text = plan_summary(priced, shape) + "\n";
  if (working.filter) {
    text += fmt::format(
        "Linearized: {}.\n{} match bits are left, and 1 match in 2^{:.1f} is "
        "a solution.\n",
        linearized_text(plan.linearized), working.filter->match_bits, -working.filter->log2_chance);
  }
  text += "\n" + tree_table(setting) + "\n" + step_table(setting, cost) + "\n";
  const auto add = [&](const char* label, const std::string& value) {
    text += fmt::format("{:<20}{}\n", label, value);
  };
  add("Lists at their peak",
      fmt::format("{} (all leaves together: {})", format_bytes(cost.footprint.list_bytes),
                  format_bytes(leaf_bytes(setting))));
  add("Storage", fmt::format("{}, with padding and one open group",
                             format_bytes(cost.footprint.storage_bytes)));
  add("Memory",
      format_bytes(cost.footprint.memory_bytes) + (site.nodes > 1 ? " on each node" : ""));
  add("Traffic", fmt::format("{} to and from disk, {} over the network",
                             format_bytes(cost.disk_bytes), format_bytes(cost.network_bytes)));
  add("Expected runs", format_runs(cost.odds.expected_runs));
  add("Time", fmt::format("{} expected, {} median, {} for 95% of attacks",
                          format_seconds(cost.expected_seconds),
                          format_seconds(cost.seconds_for(cost.odds.rounds_for(0.5))),
                          format_seconds(cost.seconds_for(cost.odds.rounds_for(0.95)))));
  add("Solutions", fmt::format("2^{:.1f} expected in the whole problem", log2_solutions(shape)));
  add("For a paper", fmt::format("2^{:.1f} operations and 2^{:.1f} bytes of memory",
                                 log2_of(cost.operations), log2_of(cost.footprint.list_bytes)));
  if (const std::string warning = odds_warning(priced, shape); !warning.empty())
    text += warning + "\n";
  return text +
         "\nAll figures are predictions. An operation makes or reads one entry, or tests one pair; "
         "memory is\n"
         "the peak size of the lists. Attacks that are not priced here, such as information-set "
         "decoding,\n"
         "may be cheaper.";
}

}  // namespace wagner
