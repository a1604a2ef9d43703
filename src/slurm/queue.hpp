// Slurm's queue, through its commands. No shell comes between.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace wagner::slurm {

// Slurm reuses its numbers, so a job is known by its name too.
struct JobKey {
  std::string id;  // of a job, of an array, or of one of its tasks
  std::string name;

  bool operator==(const JobKey&) const = default;
};

struct QueuedJob {
  std::string id;      // "17", or "17_3" for a task of an array
  std::string state;   // PENDING, RUNNING, ...
  std::string reason;  // why it waits
};

// Submits the script. Its log goes into `directory`. Returns the job's number.
std::string submit_script(const std::filesystem::path& script,
                          const std::filesystem::path& directory, bool is_array);

// Those that wait or run. Throws if Slurm cannot be asked.
std::vector<QueuedJob> find_jobs(const std::vector<JobKey>& keys);

// Gives running jobs a few seconds to stop in order and clear their scratch space, then ends
// whatever is left. A job that calls this is spared. Returns the jobs that it ended.
std::vector<QueuedJob> cancel_jobs(const std::vector<JobKey>& keys);

// The job that this process belongs to, as squeue names it, or nothing.
std::string own_job_id();

// The value of one of Slurm's variables, or nothing.
std::string job_variable(const char* name);

}  // namespace wagner::slurm
