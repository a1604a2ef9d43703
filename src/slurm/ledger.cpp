#include "slurm/ledger.hpp"

#include <algorithm>
#include <chrono>
#include <nlohmann/json.hpp>

#include "base/files.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "run/checkpoint.hpp"
#include "run/status.hpp"

namespace wagner::slurm {
namespace {

// A requeue that gains nothing would go on for ever.
constexpr uint64_t most_idle_jobs = 3;

double unix_seconds() {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

Json read_ledger(const std::filesystem::path& directory) {
  const auto note = read_note(directory / "jobs.json");
  return note ? note->json() : Json{{"version", 1}, {"jobs", Json::array()}};
}

void write_ledger(const std::filesystem::path& directory, const Json& ledger) {
  replace_file(directory / "jobs.json", readable_json(ledger) + "\n");
}

// A job that died is charged until the run's last sign of life.
double end_of(const Json& job, const RunStatus& status) {
  return job.value("end",
                   std::max(job.at("begin").get<double>(), static_cast<double>(status.updated)));
}

double core_hours_of(const Json& ledger, const RunStatus& status) {
  double core_seconds = 0;
  for (const Json& job : ledger.at("jobs")) {
    core_seconds +=
        job.at("cores").get<double>() * (end_of(job, status) - job.at("begin").get<double>());
  }
  return core_seconds / 3600;
}

std::optional<double> seconds_for_work(const Json& ledger, const RunStatus& status) {
  if (!ledger.contains("max_core_hours")) return std::nullopt;
  const double left = ledger.at("max_core_hours").get<double>() - core_hours_of(ledger, status);
  return 3600 * left / ledger.at("jobs").back().at("cores").get<double>() -
         ledger.at("margin_seconds").get<double>();
}

// SLURM_JOB_CPUS_PER_NODE reads like "64(x3),32".
uint64_t allocated_cores() {
  const std::string groups = job_variable("SLURM_JOB_CPUS_PER_NODE");
  uint64_t cores = 0;
  for (const auto group : split(groups, ',')) {
    const auto fields = split(group.substr(0, group.find(')')), '(');
    const auto nodes = fields.size() == 2 ? parse_unsigned(fields[1].substr(1)) : 1;
    cores += parse_unsigned(fields.front()).value_or(0) * nodes.value_or(1);
  }
  return std::max<uint64_t>(cores, 1);
}

// Stands for all that the checkpoint holds but the time worked.
uint64_t checkpoint_mark(const std::filesystem::path& directory) {
  std::vector<std::string> warnings;
  const auto document = read_checkpoint(directory / "checkpoint", warnings);
  return document ? std::hash<std::string>()(Json::parse(*document).at("state").dump()) >> 16 : 0;
}

// One round can span many jobs, and then only the stores advance, not the checkpoint. So a job has
// gained something unless an earlier one got as far in the same step.
bool gained_nothing(const Json& jobs, size_t number) {
  const Json& job = jobs[number];
  if (job.value("step", "").empty()) return true;
  return std::any_of(jobs.begin(), jobs.begin() + static_cast<ptrdiff_t>(number),
                     [&](const Json& earlier) {
                       return earlier.contains("step") && earlier.at("id") == job.at("id") &&
                              earlier.at("step") == job.at("step") &&
                              earlier.at("checkpoint") == job.at("checkpoint") &&
                              earlier.at("step_fraction") >= job.at("step_fraction");
                     });
}

bool is_stuck(const Json& jobs) {
  if (jobs.size() < most_idle_jobs) return false;
  for (size_t number = jobs.size() - most_idle_jobs; number < jobs.size(); ++number) {
    if (jobs[number].at("id") != jobs.back().at("id") || !gained_nothing(jobs, number))
      return false;
  }
  return true;
}

std::string budget_spent(const Json& ledger) {
  return fmt::format(
      "The limit of {:g} core-hours is reached. To go on, submit again with --run-dir and a higher "
      "--max-core-hours.",
      ledger.at("max_core_hours").get<double>());
}

}  // namespace

void note_submission(const std::filesystem::path& directory, const JobKey& key) {
  replace_file(directory / "submission.json",
               readable_json({{"version", 1}, {"id", key.id}, {"name", key.name}}) + "\n");
}

std::vector<std::filesystem::path> array_tasks(const std::filesystem::path& directory) {
  std::map<uint64_t, std::filesystem::path> numbered;
  std::error_code none;
  for (const auto& entry : std::filesystem::directory_iterator(directory, none)) {
    const std::string name = entry.path().filename();
    const auto number = name.starts_with("task-") ? parse_unsigned(name.substr(5)) : std::nullopt;
    if (number && entry.is_directory()) numbered.emplace(*number, entry.path());
  }
  std::vector<std::filesystem::path> tasks;
  tasks.reserve(numbered.size());
  for (const auto& [number, path] : numbered) tasks.push_back(path);
  return tasks;
}

std::vector<JobKey> job_keys(const std::filesystem::path& directory) {
  std::vector<JobKey> keys;
  const auto add = [&](const Json& job, bool with_its_array) {
    const std::string id = job.at("id");
    const JobKey key{with_its_array ? id.substr(0, id.find('_')) : id, job.at("name")};
    if (std::ranges::find(keys, key) == keys.end()) keys.push_back(key);
  };
  const auto add_latest = [&](const std::filesystem::path& run, bool with_its_array) {
    const Json jobs = read_ledger(run).at("jobs");
    if (!jobs.empty()) add(jobs.back(), with_its_array);
  };
  if (const auto note = read_note(directory / "submission.json")) add(note->json(), true);
  for (const auto& task : array_tasks(directory)) add_latest(task, true);
  add_latest(directory, false);
  return keys;
}

void require_run_directory(const std::filesystem::path& directory) {
  if (std::filesystem::is_directory(directory) &&
      (read_status(directory).has_begun() || !job_keys(directory).empty())) {
    return;
  }
  refuse("{} is not a run directory; name the one that attack or submit printed",
         directory.string());
}

Usage read_usage(const std::filesystem::path& directory) {
  const Json ledger = read_ledger(directory);
  Usage usage{ledger.at("jobs").size(), core_hours_of(ledger, read_status(directory))};
  if (ledger.contains("max_core_hours")) usage.max_core_hours = ledger.at("max_core_hours");
  return usage;
}

std::optional<double> begin_job(const std::filesystem::path& directory, const Budget& budget) {
  const std::string id = own_job_id();
  if (id.empty())
    refuse("'wagner job' is for job scripts; start one with 'wagner submit' or sbatch");
  std::filesystem::create_directories(directory);
  const RunStatus status = read_status(directory);
  Json ledger = read_ledger(directory);
  Json& jobs = ledger.at("jobs");
  if (!jobs.empty()) jobs.back()["end"] = end_of(jobs.back(), status);
  jobs.push_back({{"id", id},
                  {"name", job_variable("SLURM_JOB_NAME")},
                  {"nodes", job_variable("SLURM_JOB_NODELIST")},
                  {"cores", allocated_cores()},
                  {"begin", unix_seconds()},
                  {"seconds_before", status.progress.seconds}});
  ledger.erase("max_core_hours");
  if (budget.max_core_hours) ledger["max_core_hours"] = *budget.max_core_hours;
  ledger["margin_seconds"] = budget.margin_seconds;
  const auto seconds = seconds_for_work(ledger, status);
  if (seconds && *seconds <= 0) throw Error(ExitStatus::negative, budget_spent(ledger));
  write_ledger(directory, ledger);
  return seconds;
}

Ending end_job(const std::filesystem::path& directory, bool was_signalled) {
  const RunStatus status = read_status(directory);
  Json ledger = read_ledger(directory);
  Json& jobs = ledger.at("jobs");
  if (jobs.empty())
    refuse("no job has begun in {}; call 'wagner job begin' first", directory.string());
  jobs.back().update({{"end", unix_seconds()},
                      {"checkpoint", checkpoint_mark(directory)},
                      {"step", status.progress.step},
                      {"step_fraction", status.progress.step_fraction}});
  write_ledger(directory, ledger);

  if (status.state == "solved") return {ExitStatus::done, "The run is solved."};
  if (status.state == "exhausted")
    return {ExitStatus::negative, "The run ended without a solution."};
  if (status.state == "cancelled") return {ExitStatus::negative, "The run was cancelled."};
  // If the ranks never got going, the status is still that of the job before.
  const bool stopped_in_order =
      status.state == "stopped" && status.progress.seconds != jobs.back().at("seconds_before");
  // A signal kills ranks that are only starting, and that is no fault.
  if (status.state == "failed" || (!stopped_in_order && !was_signalled)) {
    return {ExitStatus::machine_fault,
            "The run failed, so the job is not requeued. Mend the cause above, and submit again "
            "with --run-dir."};
  }
  if (seconds_for_work(ledger, status).value_or(INFINITY) < 1) {
    return {ExitStatus::negative, budget_spent(ledger)};
  }
  if (is_stuck(jobs)) {
    return {ExitStatus::machine_fault,
            fmt::format("{} jobs in a row got no further than before, so this one is not requeued. "
                        "Raise slurm.wall_limit, and submit again with --run-dir.",
                        most_idle_jobs)};
  }
  return {ExitStatus::stopped, "The run is not finished, and goes on in the next job."};
}

}  // namespace wagner::slurm
