#include "slurm/queue.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <algorithm>
#include <cstring>

#include "base/descriptor.hpp"
#include "base/error.hpp"
#include "base/files.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "base/units.hpp"

namespace wagner::slurm {
namespace {

constexpr double grace_seconds = 10;

struct Reply {
  bool succeeded = false;
  std::string output;
  std::string complaint;
};

Reply call(std::vector<std::string> words) {
  // Files in memory, unlike pipes, never fill up while the other one is being read.
  const Descriptor output(memfd_create("output", MFD_CLOEXEC));
  const Descriptor errors(memfd_create("errors", MFD_CLOEXEC));
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, output.get(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors.get(), STDERR_FILENO);
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    fault("cannot run {}: {}. Use a login node of the cluster, with Slurm's commands on PATH",
          words[0], std::strerror(error));
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  const auto content = [](const Descriptor& file) {
    return std::string(trim(read_file(fmt::format("/proc/self/fd/{}", file.get()), 256 * MiB)));
  };
  return {status == 0, content(output), content(errors)};
}

// Slurm expands % in the name of a log, unless it holds a backslash. Either is kept by doubling it.
std::string log_pattern(const std::string& directory, bool is_array) {
  const char special = directory.find('\\') == std::string::npos ? '%' : '\\';
  std::string pattern;
  for (const char letter : directory) pattern.append(letter == special ? 2 : 1, letter);
  if (special != '%') return pattern + "/slurm-all.out";
  return pattern + (is_array ? "/slurm-%A_%a.out" : "/slurm-%j.out");
}

Reply call_scancel(std::vector<std::string> words, const std::vector<QueuedJob>& jobs) {
  if (jobs.empty()) return {.succeeded = true};
  words.insert(words.begin(), {"scancel", "--quiet"});
  for (const auto& job : jobs) words.push_back(job.id);
  return call(words);
}

std::vector<QueuedJob> find_other_jobs(const std::vector<JobKey>& keys) {
  auto jobs = find_jobs(keys);
  std::erase_if(jobs, [](const QueuedJob& job) { return job.id == own_job_id(); });
  return jobs;
}

}  // namespace

std::string job_variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::string own_job_id() {
  const std::string array = job_variable("SLURM_ARRAY_JOB_ID");
  return array.empty() ? job_variable("SLURM_JOB_ID")
                       : array + "_" + job_variable("SLURM_ARRAY_TASK_ID");
}

std::string submit_script(const std::filesystem::path& script,
                          const std::filesystem::path& directory, bool is_array) {
  const Reply reply = call(
      {"sbatch", "--parsable", "--output=" + log_pattern(directory, is_array), script.string()});
  if (!reply.succeeded) {
    if (reply.complaint.find("Unable to contact") != std::string::npos)
      fault("{}", reply.complaint);
    refuse(
        "{}\nCompare the #SBATCH lines of {} with what the cluster allows, and mend the site file",
        reply.complaint, script.string());
  }
  if (!reply.complaint.empty()) std::fprintf(stderr, "%s\n", reply.complaint.c_str());
  // "17" or "17;cluster", after whatever a site's wrapper prints.
  return std::string(split(split(reply.output, '\n').back(), ';').front());
}

std::vector<QueuedJob> find_jobs(const std::vector<JobKey>& keys) {
  std::vector<QueuedJob> jobs;
  for (const JobKey& key : keys) {
    // Asking by number would be an error once Slurm has forgotten the job.
    const Reply reply = call(
        {"squeue", "--noheader", "--all", "--array", "--name=" + key.name, "--format=%F|%i|%T|%r"});
    if (!reply.succeeded) fault("squeue failed: {}", reply.complaint);
    for (const auto line : split(reply.output, '\n')) {
      const auto fields = split(trim(line), '|');
      if (fields.size() != 4 || (fields[0] != key.id && fields[1] != key.id)) continue;
      jobs.push_back({std::string(fields[1]), std::string(fields[2]),
                      std::string(fields[3] == "None" ? "" : fields[3])});
    }
  }
  return jobs;
}

std::vector<QueuedJob> cancel_jobs(const std::vector<JobKey>& keys) {
  auto jobs = find_other_jobs(keys);
  std::vector<QueuedJob> running;
  std::vector<QueuedJob> waiting;
  for (const auto& job : jobs) (job.state == "RUNNING" ? running : waiting).push_back(job);
  // A job may end between any two of these calls, so only the last one's answer counts.
  call_scancel({}, waiting);
  call_scancel({"--batch", "--signal=USR1"}, running);
  auto left = find_other_jobs(keys);
  for (const Stopwatch waited; !left.empty() && waited.seconds() < grace_seconds;) {
    usleep(500'000);
    left = find_other_jobs(keys);
  }
  const Reply reply = call_scancel({}, left);
  if (!reply.succeeded) fault("scancel failed: {}", reply.complaint);
  return jobs;
}

}  // namespace wagner::slurm
