// What a run asks of Slurm, derived from its predicted cost and the site.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "run/site.hpp"
#include "slurm/settings.hpp"

namespace wagner::slurm {

// A prediction, as `wagner plan` makes it.
struct Cost {
  double expected_seconds = 0;
  double p95_seconds = 0;
  double checkpoint_seconds = 0;  // the longest stretch between two checkpoints
  double rebuild_seconds = 0;     // the work that is lost with the lists
  double storage_bytes = 0;
  double memory_bytes = 0;  // for each node

  static Cost of(const Table& figures);
};

struct Allocation {
  uint64_t nodes = 1;
  int tasks_per_node = 1;
  int cpus_per_task = 1;
  uint64_t memory_mebibytes = 0;  // for each node
  uint64_t minutes = 0;
  // The job is told to stop this long before its time ends.
  uint64_t margin_seconds = 0;
  // The part of the margin after which ranks that have not stopped are killed.
  uint64_t stop_seconds = 0;
  KeepLists keep_lists = KeepLists::in_place;
  Cost cost;
  std::vector<std::string> warnings;

  uint64_t cores() const { return nodes * tasks_per_node * cpus_per_task; }
};

// The whole site, for at most `seconds`.
Allocation allocate_site(const Site& site, const Settings& settings, double seconds);

// Refuses a run that could make no progress within the wall limit or the core-hours.
Allocation allocate_run(Site site, const Settings& settings,
                        const std::function<Cost(const Site&)>& price,
                        std::optional<double> max_core_hours);

}  // namespace wagner::slurm
