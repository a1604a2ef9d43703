#include "run/status.hpp"

#include <cstring>
#include <memory>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "base/units.hpp"
#include "cli/command.hpp"
#include "slurm/ledger.hpp"

namespace wagner::cli {
namespace {

struct StatusRequest {
  std::string directory;
  bool json = false;
};

// What Slurm says, or why it says nothing.
struct QueueView {
  bool was_submitted = false;
  std::vector<slurm::QueuedJob> jobs;
  std::string failure;
};

QueueView view_queue(const std::filesystem::path& directory) {
  const auto keys = slurm::job_keys(directory);
  try {
    return {!keys.empty(), slurm::find_jobs(keys)};
  } catch (const Error& error) {
    return {true, {}, error.what()};
  }
}

// Slurm knows what the directory cannot: that a job waits, or that it has gone.
RunStatus status_with_queue(const std::filesystem::path& directory, const QueueView& queue) {
  RunStatus status = read_status(directory);
  if (status.is_over() || status.is_alive || !queue.was_submitted || !queue.failure.empty()) {
    return status;
  }
  if (!queue.jobs.empty()) {
    status.state = "queued";
  } else if (!status.has_begun()) {
    status.state = std::filesystem::exists(directory / "site.toml") ? "calibrated" : "failed";
  }
  return status;
}

QueueView view_of_task(QueueView queue, const std::filesystem::path& task) {
  const std::string suffix = "_" + task.filename().string().substr(std::strlen("task-"));
  std::erase_if(queue.jobs, [&](const auto& job) { return !job.id.ends_with(suffix); });
  return queue;
}

Json status_json(const std::filesystem::path& directory, const QueueView& queue) {
  const RunStatus status = status_with_queue(directory, queue);
  const ProgressState& progress = status.progress;
  const slurm::Usage usage = slurm::read_usage(directory);
  Json jobs = Json::array();
  for (const auto& job : queue.jobs) {
    jobs.push_back({{"id", job.id}, {"state", job.state}, {"reason", job.reason}});
  }
  const Json slurm{{"queue", queue.failure.empty() ? jobs : Json()},
                   {"jobs_begun", usage.jobs},
                   {"core_hours", usage.core_hours}};
  return {{"run_dir", directory.string()},
          {"state", status.state},
          {"alive", status.is_alive},
          {"seed", status.has_begun() ? Json(status.seed) : Json()},
          {"step", progress.step},
          {"step_fraction", progress.step_fraction},
          {"rounds_done", progress.rounds_done},
          {"chance", progress.chance},
          {"seconds", progress.seconds},
          {"seconds_left", status.is_finished() ? 0 : progress.seconds_left},
          {"slurm", queue.was_submitted ? slurm : Json()}};
}

std::string describe_queue(const QueueView& queue) {
  if (!queue.failure.empty()) return "unknown: " + queue.failure;
  std::string text;
  for (const auto& job : queue.jobs) {
    text += fmt::format("{}job {} is {}{}", text.empty() ? "" : ", ", job.id, job.state,
                        job.reason.empty() ? "" : " (" + job.reason + ")");
  }
  return text.empty() ? "no job in the queue" : text;
}

std::string next_step(const std::filesystem::path& directory, const std::string& state,
                      bool in_slurm) {
  const std::string word = shell_quote(directory.string());
  if (state == "solved") return fmt::format("wagner verify {0}; wagner-report {0}", word);
  if (state == "calibrated") return "use --site " + shell_quote((directory / "site.toml").string());
  if (state != "stopped" && state != "failed" && state != "killed") return "";
  return fmt::format("{}repeat the command with --run-dir {}",
                     in_slurm ? "read its slurm-*.out, then " : "", word);
}

std::string describe_run(const std::filesystem::path& directory, const QueueView& queue) {
  const RunStatus status = status_with_queue(directory, queue);
  const ProgressState& progress = status.progress;
  std::string text;
  const auto line = [&](std::string_view label, const std::string& value) {
    if (!value.empty()) text += fmt::format("{:<8}{}\n", label, value);
  };
  const double age = std::max(1.0, std::difftime(std::time(nullptr), status.updated));
  line("State", status.is_alive ? fmt::format("{}, alive on {} (heard from {} ago)", status.state,
                                              status.host, format_seconds(age))
                                : status.state + ", not alive");
  if (status.has_begun()) {
    line("Run", fmt::format("{} with seed {}", status.command, status.seed));
    const bool has_step = !status.is_finished() && !progress.step.empty();
    if (has_step)
      line("Step", fmt::format("{}, {:.0f}% done", progress.step, 100 * progress.step_fraction));
    line("Rounds", fmt::format("{} done, chance so far {:.1f}%", progress.rounds_done,
                               100 * progress.chance));
    line("Time",
         format_seconds(progress.seconds) + " worked" +
             (has_step ? ", about " + format_seconds(progress.seconds_left) + " left" : ""));
  }
  if (queue.was_submitted) line("Slurm", describe_queue(queue));
  if (const slurm::Usage usage = slurm::read_usage(directory); usage.jobs > 0) {
    line("Used",
         fmt::format("{:.2f}{} core-hours in {} job(s)", usage.core_hours,
                     usage.max_core_hours ? fmt::format(" of {:g}", *usage.max_core_hours) : "",
                     usage.jobs));
  }
  line("Next", next_step(directory, status.state, queue.was_submitted));
  return text;
}

// An array is as far as its most advanced run, and has failed only as often as all its runs have.
Json array_json(const std::filesystem::path& directory, const QueueView& queue) {
  Json runs = Json::array();
  double failure = 1;
  for (const auto& task : slurm::array_tasks(directory)) {
    runs.push_back(status_json(task, view_of_task(queue, task)));
    failure *= 1 - runs.back().at("chance").get<double>();
  }
  const auto any = [&](const char* key, const Json& value) {
    return std::ranges::any_of(runs, [&](const Json& run) { return run.at(key) == value; });
  };
  const std::array states{"solved", "running", "queued",    "failed",
                          "killed", "stopped", "cancelled", "exhausted"};
  const auto state =
      std::ranges::find_if(states, [&](const char* name) { return any("state", name); });
  return {{"run_dir", directory.string()},
          {"state", state == states.end() ? "new" : *state},
          {"alive", any("alive", true)},
          {"chance", 1 - failure},
          {"runs", runs}};
}

std::string describe_array(const std::filesystem::path& directory, const QueueView& queue) {
  const Json array = array_json(directory, queue);
  const std::string state = array.at("state");
  std::string text = fmt::format("State   {}, chance so far {:.1f}%\nSlurm   {}\n", state,
                                 100 * array.at("chance").get<double>(), describe_queue(queue));
  for (const Json& run : array.at("runs")) {
    text +=
        fmt::format("{:<11}{:<11}{} rounds, {} worked\n",
                    std::filesystem::path(run.at("run_dir").get<std::string>()).filename().string(),
                    run.at("state").get<std::string>(), run.at("rounds_done").get<uint64_t>(),
                    format_seconds(run.at("seconds").get<double>()));
  }
  if (state == "solved") text += "Next    wagner verify " + shell_quote(directory.string());
  return text;
}

void declare_status(Command command) {
  const auto request = std::make_shared<StatusRequest>();
  command.required("RUN_DIR", request->directory, "The directory of a run, or of an array")
      .json_flag(request->json)
      .on_one_rank([request](const World& world) {
        const std::filesystem::path directory = request->directory;
        slurm::require_run_directory(directory);
        const QueueView queue = view_queue(directory);
        const bool is_array = !slurm::array_tasks(directory).empty();
        if (request->json) {
          print_json(world, (is_array ? array_json : status_json)(directory, queue));
        } else {
          print(world, (is_array ? describe_array : describe_run)(directory, queue));
        }
        return ExitStatus::done;
      });
}

const Registration status_command(51, "status", "Show a run's progress, and whether it is alive",
                                  declare_status);

}  // namespace
}  // namespace wagner::cli
