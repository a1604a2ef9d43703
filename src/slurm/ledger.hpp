// What a run directory knows of its Slurm jobs: submission.json from `wagner submit`, and
// jobs.json, to which each job adds itself.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "slurm/queue.hpp"

namespace wagner::slurm {

void note_submission(const std::filesystem::path& directory, const JobKey& key);

// The directories of an array's runs, in order. Empty for a single run.
std::vector<std::filesystem::path> array_tasks(const std::filesystem::path& directory);

// Every job that was submitted for the directory, or has run in it or in its array.
std::vector<JobKey> job_keys(const std::filesystem::path& directory);

// Refuses a directory that holds no run, no array and no submission.
void require_run_directory(const std::filesystem::path& directory);

struct Usage {
  uint64_t jobs = 0;
  double core_hours = 0;
  std::optional<double> max_core_hours;
};

Usage read_usage(const std::filesystem::path& directory);

struct Budget {
  std::optional<double> max_core_hours;
  double margin_seconds = 0;  // that a job needs to stop
};

// Called by a job as it begins. Returns the seconds that the budget leaves it for work.
std::optional<double> begin_job(const std::filesystem::path& directory, const Budget& budget);

struct Ending {
  ExitStatus status;  // `stopped` asks for a requeue
  std::string message;
};

// Called by a job after its ranks have ended.
Ending end_job(const std::filesystem::path& directory, bool was_signalled);

}  // namespace wagner::slurm
