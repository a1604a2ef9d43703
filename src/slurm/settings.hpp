// The [slurm] table of a site file. docs/slurm.md describes every key.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/table.hpp"

namespace wagner::slurm {

// What becomes of the lists in the store between two jobs of a run.
enum class KeepLists { in_place, copy, rebuild };

struct Settings {
  // Options of sbatch, each "--name=value" or "--name". Partition, account and QOS come first.
  std::vector<std::string> sbatch_flags;
  double wall_limit_seconds = 12 * 3600;
  std::optional<double> stop_margin_seconds;
  std::vector<std::string> modules;
  std::vector<std::string> setup;  // lines of shell
  std::vector<std::string> launcher;
  std::filesystem::path program;
  std::optional<std::string> scratch;  // as --store takes it
  std::optional<KeepLists> keep_lists;
  std::optional<std::filesystem::path> checkpoint_directory;
  double checkpoint_bytes_per_second = 500e6;  // all nodes together

  bool scratch_is_device() const;
};

Settings read_settings(const Table& table);

}  // namespace wagner::slurm
