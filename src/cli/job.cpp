// The steps of a job script that are too delicate for the shell.
#include <memory>

#include "cli/command.hpp"
#include "slurm/ledger.hpp"
#include "slurm/stores.hpp"

namespace wagner::cli {
namespace {

struct JobRequest {
  std::string directory;
  std::optional<double> max_core_hours;
  std::optional<double> margin_seconds;
  bool was_signalled = false;
  std::string store;
  std::optional<std::string> copies;
};

void tell_log(const World& world, const std::string& line) {
  if (world.is_leader() && !line.empty()) std::fprintf(stderr, "%s\n", line.c_str());
}

void declare_job(Command command) {
  const auto request = std::make_shared<JobRequest>();
  const auto step = [&](const std::string& name, const std::string& summary) {
    return command.subcommand(name, summary).required("RUN_DIR", request->directory, "The run");
  };
  const auto store_step = [&](const std::string& name, const std::string& summary, auto work) {
    step(name, summary)
        .required("--store", request->store, "The scratch space")
        .text("--copies", "DIR", request->copies, "A directory that all nodes share")
        .on_all_ranks([request, work](const World& world) {
          tell_log(world, work(world, {request->directory, request->store, request->copies}));
          return ExitStatus::done;
        });
  };

  step("begin", "Note that a job begins, and print the seconds that its budget leaves")
      .positive("--max-core-hours", "HOURS", request->max_core_hours, "For all jobs of the run")
      .seconds("--margin", request->margin_seconds, "How long a job needs to stop")
      .on_one_rank([request](const World& world) {
        const auto seconds = slurm::begin_job(
            request->directory, {request->max_core_hours, request->margin_seconds.value_or(0)});
        if (seconds) print(world, fmt::format("{:.3f}", *seconds));
        return ExitStatus::done;
      });
  store_step("restore-stores", "Copy the stores back into the scratch space",
             slurm::restore_stores);
  store_step("clear-stores", "Move the stores to --copies, or delete them", slurm::clear_stores);
  step("end", "Note that a job ends, and exit with 75 if it should be requeued")
      .flag("--signalled", request->was_signalled, "The job was told to stop")
      .on_one_rank([request](const World& world) {
        const slurm::Ending ending = slurm::end_job(request->directory, request->was_signalled);
        tell_log(world, ending.message);
        return ending.status;
      });
}

const Registration job_command(95, "job", "Steps of the job scripts that submit writes",
                               declare_job);

}  // namespace
}  // namespace wagner::cli
