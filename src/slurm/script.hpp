// Job scripts: #SBATCH lines and variables, followed by a body from jobs/templates.
// A script needs nothing but sbatch, so a user can save it, edit it and submit it.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "slurm/allocation.hpp"

namespace wagner::slurm {

struct Job {
  std::string name;
  Allocation allocation;
  std::filesystem::path directory;  // absolute
  // The arguments of wagner in groups, one group a line. --run-dir and --store are added.
  std::vector<std::vector<std::string>> arguments;
  bool takes_store = false;
  std::optional<uint64_t> seed;
  std::optional<uint64_t> array_size;
  std::optional<double> max_core_hours;  // for each run of an array
};

std::string run_script(const Job& job, const Settings& settings);

// The job writes site.toml into its directory, followed by `site_table` as its [slurm].
std::string calibration_script(const Job& job, const Settings& settings, const Table& site_table);

}  // namespace wagner::slurm
