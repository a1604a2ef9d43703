#include "slurm/script.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "base/toml.hpp"
#include "slurm/templates.hpp"

namespace wagner::slurm {
namespace {

// sbatch reads these lines itself. It expands nothing, but knows quotes, backslashes and comments.
std::string directive(const std::string& flag) {
  if (flag.find_first_of(" \"'\\#") == std::string::npos) return fmt::format("#SBATCH {}\n", flag);
  const size_t value = flag.find('=') + 1;
  std::string escaped;
  for (const char letter : flag.substr(value)) {
    if (letter == '"' || letter == '\\') escaped += '\\';
    escaped += letter;
  }
  return fmt::format("#SBATCH {}\"{}\"\n", flag.substr(0, value), escaped);
}

std::string shell_words(const std::vector<std::string>& words) {
  std::string line;
  for (const auto& word : words) line += (line.empty() ? "" : " ") + shell_quote(word);
  return line;
}

std::string preamble(const Job& job, const Settings& settings, std::vector<std::string> flags) {
  const Allocation& allocation = job.allocation;
  const uint64_t minutes = allocation.minutes;
  flags.insert(flags.begin(),
               {fmt::format("--job-name={}", job.name), fmt::format("--nodes={}", allocation.nodes),
                fmt::format("--ntasks-per-node={}", allocation.tasks_per_node),
                fmt::format("--cpus-per-task={}", allocation.cpus_per_task),
                fmt::format("--mem={}M", allocation.memory_mebibytes),
                fmt::format("--time={:02}:{:02}:00", minutes / 60, minutes % 60)});
  // The site's come last, and so win.
  flags.insert(flags.end(), settings.sbatch_flags.begin(), settings.sbatch_flags.end());

  // `module` is a function that a login shell defines.
  std::string text = settings.modules.empty() ? "#!/bin/bash\n" : "#!/bin/bash -l\n";
  text += "# Written by wagner submit. Threads and memory follow the allocation below.\n";
  for (const auto& flag : flags) text += directive(flag);
  text += "\n";
  for (const auto& name : settings.modules) {
    text += fmt::format("module load {} || exit\n", shell_quote(name));
  }
  for (const auto& line : settings.setup) text += line + "\n";
  text += fmt::format("cd {} || exit\n\n", shell_quote(std::filesystem::current_path().string()));
  text += fmt::format("wagner={}\n", shell_quote(settings.program.string()));
  return text + fmt::format("launcher=({})\n", shell_words(settings.launcher));
}

std::string run_variables(const Job& job) {
  const std::string directory = shell_quote(job.directory.string());
  std::string text =
      job.array_size
          ? fmt::format("array_dir={}\nrun_dir=$array_dir/task-$SLURM_ARRAY_TASK_ID\n", directory)
          : fmt::format("run_dir={}\n", directory);
  text = "array_dir='' keep_lists='' store=() copies=() budget=()  # unless set below\n" + text;
  text += "arguments=(\n";
  for (const auto& group : job.arguments) text += fmt::format("  {}\n", shell_words(group));
  if (job.seed && job.array_size) {
    text += fmt::format("  --seed $(({} + SLURM_ARRAY_TASK_ID))\n", *job.seed);
  } else if (job.seed) {
    text += fmt::format("  --seed {}\n", *job.seed);
  }
  text += fmt::format(")\nstop_seconds={}\n", job.allocation.stop_seconds);
  if (job.max_core_hours) {
    text += fmt::format("budget=(--max-core-hours {} --margin {}s)\n", *job.max_core_hours,
                        job.allocation.margin_seconds);
  }
  return text;
}

std::string store_variables(const Job& job, const Settings& settings) {
  if (!job.takes_store || !settings.scratch) return "";
  std::string store = fmt::format("store=(--store {})\n", shell_quote(*settings.scratch));
  const KeepLists keep = job.allocation.keep_lists;
  if (keep == KeepLists::in_place || settings.scratch_is_device()) return store;
  if (keep == KeepLists::rebuild) {
    return store + "keep_lists=rebuild  # the next job builds them again, and keeps the rounds\n";
  }
  const auto& shared = settings.checkpoint_directory;
  return store + "keep_lists=copy  # to a shared directory, and back in the next job\n" +
         fmt::format("copies=(--copies {})\n",
                     shared ? shell_quote(shared->string()) : "\"$run_dir\"");
}

}  // namespace

std::string run_script(const Job& job, const Settings& settings) {
  std::vector<std::string> flags{fmt::format("--signal=B:USR1@{}", job.allocation.margin_seconds),
                                 "--requeue", "--open-mode=append"};
  if (job.array_size) flags.push_back(fmt::format("--array=0-{}", *job.array_size - 1));
  return preamble(job, settings, flags) + run_variables(job) + store_variables(job, settings) +
         "\n" + run_template;
}

std::string calibration_script(const Job& job, const Settings& settings, const Table& site_table) {
  // The new site file lies elsewhere, so its paths must not be relative.
  Json table = site_table.json();
  if (settings.scratch) table["scratch"] = *settings.scratch;
  if (table.contains("program")) table["program"] = settings.program.string();
  if (settings.checkpoint_directory)
    table["checkpoint_dir"] = settings.checkpoint_directory->string();
  return preamble(job, settings, {}) +
         fmt::format("run_dir={}\nstore={}\nslurm_table={}\n\n",
                     shell_quote(job.directory.string()),
                     settings.scratch ? shell_quote(*settings.scratch) : "$run_dir",
                     shell_quote(to_toml({{"slurm", table}}))) +
         calibrate_template;
}

}  // namespace wagner::slurm
