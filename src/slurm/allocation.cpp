#include "slurm/allocation.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/units.hpp"
#include "run/resources.hpp"

namespace wagner::slurm {
namespace {

constexpr double longest_margin_seconds = 65535;  // of sbatch --signal
constexpr double copy_allowance = 1.5;            // times the predicted time

// A plan that needs little memory should not wait in the queue for all of it. The budget is
// lowered only if the planner then still finds a plan as fast.
Cost trim_memory(Site& site, const std::function<Cost(const Site&)>& price) {
  const Cost cost = price(site);
  const double enough = 1.25 * cost.memory_bytes + 256.0 * MiB;
  if (enough >= static_cast<double>(site.memory_bytes)) return cost;
  Site smaller = site;
  smaller.memory_bytes = static_cast<uint64_t>(enough);
  try {
    const Cost trimmed = price(smaller);
    // Some prices rest on a measurement, so one plan may get two.
    const bool is_same_plan =
        trimmed.memory_bytes == cost.memory_bytes && trimmed.storage_bytes == cost.storage_bytes;
    if (!is_same_plan && trimmed.expected_seconds > 1.01 * cost.expected_seconds) return cost;
    site = smaller;
    return trimmed;
  } catch (const Error&) {
    return cost;
  }
}

// How the time of a job that resumes a run is spent.
struct Handover {
  KeepLists keep_lists;
  double copy_seconds;      // each way
  double progress_seconds;  // from the job's start until new work is safe
  double margin_seconds;

  double shortest_job_seconds() const { return progress_seconds + margin_seconds; }
};

Handover plan_handover(KeepLists keep_lists, const Cost& cost, const Site& site,
                       const Settings& settings) {
  const double copy_speed = std::min(settings.checkpoint_bytes_per_second,
                                     static_cast<double>(site.nodes) * site.disk_bytes_per_second);
  const double copy_seconds = keep_lists == KeepLists::copy ? cost.storage_bytes / copy_speed : 0;
  // Lists in RAM end with the job, wherever a store would lie.
  const bool rebuilds = keep_lists == KeepLists::rebuild || cost.storage_bytes == 0;
  const double progress_seconds = rebuilds ? std::max(cost.rebuild_seconds, cost.checkpoint_seconds)
                                           : copy_seconds + cost.checkpoint_seconds;
  const double wall_seconds = settings.wall_limit_seconds;
  const double margin = std::min(60.0, wall_seconds / 4) + copy_allowance * copy_seconds +
                        std::min(cost.checkpoint_seconds, wall_seconds / 20);
  return {keep_lists, copy_seconds, progress_seconds,
          std::max(2.0, std::ceil(settings.stop_margin_seconds.value_or(margin)))};
}

Handover choose_handover(const Cost& cost, const Site& site, const Settings& settings) {
  const auto with = [&](KeepLists keep) { return plan_handover(keep, cost, site, settings); };
  if (settings.keep_lists) return with(*settings.keep_lists);
  if (!settings.scratch) return with(KeepLists::in_place);
  const Handover rebuild = with(KeepLists::rebuild);
  if (settings.scratch_is_device() || cost.storage_bytes == 0) return rebuild;
  const Handover copy = with(KeepLists::copy);
  return copy.shortest_job_seconds() < rebuild.shortest_job_seconds() ? copy : rebuild;
}

void require_progress(const Handover& handover, double available_seconds, const std::string& limit,
                      const std::string& remedy) {
  if (handover.shortest_job_seconds() <= available_seconds) return;
  refuse(
      "this plan cannot progress within {}: a job needs {} to get its lists back and reach a "
      "checkpoint, and {} to stop. Raise {}, use more nodes, or lower plan.list_bits",
      limit, format_seconds(handover.progress_seconds), format_seconds(handover.margin_seconds),
      remedy);
}

}  // namespace

Cost Cost::of(const Table& figures) {
  // JSON has no infinity, and holds null for it.
  const auto figure = [&](const std::string& key, double otherwise = 0) {
    const Json value = figures.json().value(key, Json(otherwise));
    return value.is_number() ? value.get<double>() : INFINITY;
  };
  return {.expected_seconds = figure("expected_seconds"),
          .p95_seconds = figure("p95_seconds", 3 * figure("expected_seconds")),
          .checkpoint_seconds = figure("checkpoint_seconds"),
          .rebuild_seconds = figure("rebuild_seconds"),
          .storage_bytes = figure("storage_bytes"),
          .memory_bytes = figure("memory_bytes")};
}

Allocation allocate_site(const Site& site, const Settings& settings, double seconds) {
  const double memory = static_cast<double>(site.memory_bytes) / usable_share_of_allocation;
  const double minutes =
      std::min(std::ceil(seconds / 60), std::floor(settings.wall_limit_seconds / 60));
  return {.nodes = site.nodes,
          .tasks_per_node = site.ranks,
          .cpus_per_task = site.cores / site.ranks,
          .memory_mebibytes = static_cast<uint64_t>(std::ceil(memory / MiB)),
          .minutes = static_cast<uint64_t>(minutes)};
}

Allocation allocate_run(Site site, const Settings& settings,
                        const std::function<Cost(const Site&)>& price,
                        std::optional<double> max_core_hours) {
  site.cores -= site.cores % site.ranks;
  const Cost cost = trim_memory(site, price);
  const Handover handover = choose_handover(cost, site, settings);
  const double wall_seconds = 60 * std::floor(settings.wall_limit_seconds / 60);
  require_progress(handover, wall_seconds, "the wall limit of " + format_seconds(wall_seconds),
                   "slurm.wall_limit");
  if (handover.margin_seconds > longest_margin_seconds) {
    refuse("a job would need {} to stop, and Slurm warns at most 18 h ahead; set slurm.stop_margin",
           format_seconds(handover.margin_seconds));
  }

  // Twice the time of an unlucky run, since a requeue costs another wait in the queue.
  double seconds = std::max(600.0, 2 * cost.p95_seconds + handover.shortest_job_seconds());
  std::vector<std::string> warnings;
  if (max_core_hours) {
    const double affordable = *max_core_hours * 3600 / static_cast<double>(site.all_cores());
    require_progress(handover, affordable,
                     fmt::format("{:g} core-hours, or {} on {} cores", *max_core_hours,
                                 format_seconds(affordable), site.all_cores()),
                     "--max-core-hours");
    seconds = std::min(seconds, affordable);
    if (affordable < cost.expected_seconds) {
      warnings.push_back(
          fmt::format("--max-core-hours allows {}, but the run is expected to take {}",
                      format_seconds(affordable), format_seconds(cost.expected_seconds)));
    }
  } else if (cost.expected_seconds > 1000 * wall_seconds) {
    refuse(
        "this run is expected to take {}, more than 1000 jobs; to start it anyway, bound it "
        "with --max-core-hours",
        format_seconds(cost.expected_seconds));
  }

  Allocation allocation = allocate_site(site, settings, seconds);
  allocation.margin_seconds = static_cast<uint64_t>(handover.margin_seconds);
  allocation.stop_seconds = static_cast<uint64_t>(
      std::max(1.0, 0.75 * (handover.margin_seconds - copy_allowance * handover.copy_seconds)));
  allocation.keep_lists = handover.keep_lists;
  allocation.cost = cost;
  allocation.warnings = std::move(warnings);
  return allocation;
}

}  // namespace wagner::slurm
