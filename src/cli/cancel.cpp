#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <memory>

#include "base/stopwatch.hpp"
#include "cli/command.hpp"
#include "run/status.hpp"
#include "run/stop.hpp"
#include "slurm/ledger.hpp"

namespace wagner::cli {
namespace {

void leave_cancel_mark(const std::filesystem::path& directory) {
  // Two tasks of an array may do this at once, so there is no draft to rename.
  if (!std::ofstream(cancel_mark(directory))) refuse("cannot write in {}", directory.string());
}

// The mark comes first, so that a job that escapes scancel still does not go on.
ExitStatus cancel(const World& world, const std::filesystem::path& directory) {
  slurm::require_run_directory(directory);
  if (const RunStatus status = read_status(directory); status.is_finished()) {
    print(world, fmt::format("The run is {} already; there is nothing to cancel.", status.state));
    return ExitStatus::done;
  }
  auto runs = slurm::array_tasks(directory);
  runs.push_back(directory);
  std::erase_if(runs, [](const auto& run) { return read_status(run).is_finished(); });
  for (const auto& run : runs) leave_cancel_mark(run);
  for (const auto& job : slurm::cancel_jobs(slurm::job_keys(directory))) {
    print(world, fmt::format("Ended job {}.", job.id));
  }

  const auto any_is_alive = [&] {
    return std::ranges::any_of(runs, [](const auto& run) { return read_status(run).is_alive; });
  };
  for (const Stopwatch waited; waited.seconds() < 10 && any_is_alive();) usleep(100'000);
  print(world, any_is_alive() ? "Cancelled. The run stops at its next checkpoint." : "Cancelled.");
  return ExitStatus::done;
}

void declare_cancel(Command command) {
  const auto directory = std::make_shared<std::string>();
  command.required("RUN_DIR", *directory, "The directory of a run, or of an array")
      .on_one_rank([directory](const World& world) { return cancel(world, *directory); });
}

const Registration cancel_command(52, "cancel", "Stop a run and its jobs for good", declare_cancel);

}  // namespace
}  // namespace wagner::cli
