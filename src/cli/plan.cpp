#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <nlohmann/json.hpp>

#include "base/files.hpp"
#include "base/text.hpp"
#include "base/toml.hpp"
#include "cli/attack_kinds.hpp"
#include "cli/attack_options.hpp"
#include "cli/sweep.hpp"

namespace wagner::cli {
namespace {

struct PlanArguments {
  std::string config;
  std::vector<std::string> overrides;
  std::optional<std::string> site, save, sweep;
  std::optional<uint64_t> nodes;
  StoreChoice store;
  std::optional<Wanted> wanted;
  RunOptions resources;
  bool unlimited = false, csv = false, json = false;
};

Site site_of(const World& world, const PlanArguments& arguments) {
  Site site;
  if (arguments.site) {
    site = read_site(*arguments.site);
  } else {
    // A plan may be priced for more memory than this machine has.
    site = with_resources(
        {}, world, find_resources(world, {}),
        find_store_place(world, {arguments.store.paths}, ".", "plan", false).capacity_bytes);
  }
  site.nodes = arguments.nodes.value_or(site.nodes);
  if (arguments.resources.threads) site.cores = *arguments.resources.threads * site.ranks;
  site.memory_bytes = arguments.resources.memory_bytes.value_or(site.memory_bytes);
  if (arguments.store.capacity_bytes)
    site.disk_bytes = *arguments.store.capacity_bytes / site.nodes;
  site.unlimited = arguments.unlimited;
  return site;
}

PricedAttack price_config(const PlanArguments& arguments, const Site& site,
                          const std::vector<std::string>& more_overrides) {
  std::vector<std::string> overrides = arguments.overrides;
  overrides.insert(overrides.end(), more_overrides.begin(), more_overrides.end());
  const Table config = read_toml(arguments.config, overrides);
  const Kind& kind = kind_of(config.table("problem"));
  if (kind.command == "attack") return price_attack(config, site, arguments.wanted.value_or(1));
  if (arguments.save) refuse("--save writes a tree of lists, and a {} has none", kind.name);
  return {kind.price(config, site)};
}

ExitStatus plan(const World& world, const PlanArguments& arguments) {
  const Site site = site_of(world, arguments);
  if (arguments.csv && (!arguments.sweep || arguments.json))
    refuse("--csv needs --sweep, and excludes --json");
  if (arguments.sweep) {
    if (arguments.save) refuse("--save writes one plan; leave out --sweep");
    const Sweep sweep = run_sweep(
        *arguments.sweep, site, [&](const Site& varied, const std::vector<std::string>& overrides) {
          return price_config(arguments, varied, overrides);
        });
    if (arguments.json) {
      print_json(world, sweep_json(sweep));
    } else {
      print(world, arguments.csv ? sweep_csv(sweep) : sweep_table(sweep));
    }
    return ExitStatus::done;
  }
  const PricedAttack attack = price_config(arguments, site, {});
  if (arguments.json) {
    print_json(world, attack.priced.figures.json());
  } else {
    print(world, std::string(trim(attack.priced.text)));
  }
  if (attack.refusal) throw Error(*attack.refusal);
  if (arguments.save) {
    if (std::filesystem::exists(*arguments.save))
      refuse("{} exists; remove it, or --save to another file", *arguments.save);
    replace_file(*arguments.save,
                 "# Written by wagner plan. Edit it, and run it with wagner attack.\n" +
                     attack.saved_config);
  }
  return ExitStatus::done;
}

void declare_plan(Command command) {
  const auto arguments = std::make_shared<PlanArguments>();
  command.required("CONFIG", arguments->config, "The problem, and what is pinned of its plan")
      .overrides(arguments->overrides)
      .text("--site", "FILE", arguments->site, "The machines to price for (default: this one)")
      .number("--nodes", arguments->nodes, 1, 1 << 20, "So many nodes of the site")
      .resource_options(arguments->resources);
  declare_store_options(command, arguments->store);
  declare_solutions_option(command, arguments->wanted);
  command.flag("--unlimited", arguments->unlimited, "Lift the budgets of memory and storage")
      .text("--save", "FILE", arguments->save, "Write the problem and the whole plan as TOML")
      .text("--sweep", "KEY=VALUES", arguments->sweep,
            "Tabulate against storage, memory, nodes or table.key: a list (1TiB,2TiB) or a range "
            "(192..208:4)")
      .flag("--csv", arguments->csv, "Print the sweep as CSV")
      .json_flag(arguments->json)
      .examples(
          "  wagner plan config/fsb48-2009.toml --site jobs/sites/cluster-2009.toml\n"
          "  wagner plan config/fsb48.toml --sweep problem.r=192..208:4\n"
          "  wagner plan config/fsb48.toml --set problem.variant=256 --unlimited")
      .on_one_rank([arguments](const World& world) { return plan(world, *arguments); });
}

const Registration plan_command(30, "plan",
                                "Print a plan and its predicted cost, without running it",
                                declare_plan);

}  // namespace
}  // namespace wagner::cli
