#include <cmath>
#include <memory>
#include <nlohmann/json.hpp>

#include "base/files.hpp"
#include "base/text.hpp"
#include "base/toml.hpp"
#include "base/units.hpp"
#include "cli/claims.hpp"
#include "cli/command.hpp"
#include "run/run.hpp"
#include "run/status.hpp"
#include "run/stop.hpp"
#include "slurm/ledger.hpp"
#include "slurm/script.hpp"

namespace wagner::cli {
namespace {

constexpr double calibration_seconds = 900;

struct SubmitRequest {
  std::optional<std::string> config;
  std::string site;
  std::optional<std::string> directory;
  std::optional<std::string> solutions;
  std::optional<uint64_t> seed;
  std::optional<uint64_t> nodes;
  std::optional<uint64_t> array_size;
  std::optional<double> max_core_hours;
  std::vector<std::string> overrides;
  bool calibrates = false;
  bool is_dry_run = false;
  bool json = false;
};

std::string full_path(const std::string& path) {
  return std::filesystem::absolute(path).string();
}

// Only characters that squeue and sbatch read plainly.
std::string job_name(const std::filesystem::path& config) {
  std::string name = "wagner-" + config.stem().string().substr(0, 40);
  std::ranges::replace_if(name, [](uint8_t letter) { return std::isalnum(letter) == 0; }, '-');
  return name;
}

// Whatever the job would refuse is better refused before the wait in the queue.
void check_directory(const SubmitRequest& request, const std::filesystem::path& directory) {
  if (directory.empty()) refuse("--run-dir is empty; name a directory");
  if (!std::filesystem::exists(directory)) return;
  if (!std::filesystem::is_directory(directory)) {
    refuse("--run-dir {} is a file; name a directory", directory.string());
  }
  refuse_if_cancelled(directory);
  const RunStatus status = read_status(directory);
  if (status.is_alive) refuse("{} is running now; see 'wagner status'", directory.string());
  const bool holds_array = !slurm::array_tasks(directory).empty();
  if (request.array_size ? status.has_begun() : holds_array) {
    refuse("{} holds {}; submit it as before, or use a new --run-dir", directory.string(),
           holds_array ? "an array" : "a single run");
  }
  if (status.has_begun() && request.seed.value_or(status.seed) != status.seed) {
    refuse("{} holds a run with seed {}; leave out --seed, or use a new --run-dir",
           directory.string(), status.seed);
  }
  if (request.is_dry_run) return;
  for (const auto& job : slurm::find_jobs(slurm::job_keys(directory))) {
    if (job.state == "COMPLETING") continue;
    refuse("job {} is in the queue for {} already; see 'wagner status'", job.id,
           directory.string());
  }
}

slurm::Job run_job(const SubmitRequest& request, const Site& site,
                   const slurm::Settings& settings) {
  const Table config = read_toml(*request.config, request.overrides);
  const Table problem = config.table("problem");
  const Kind& kind = kind_of(problem);
  if (!kind.price) refuse("a {} cannot be submitted; write a job script for it", kind.name);
  slurm::Job job{.name = job_name(*request.config),
                 .arguments = {{kind.command, full_path(*request.config)}},
                 .takes_store = kind.command == "attack",
                 .seed = request.seed,
                 .array_size = request.array_size};
  if (request.max_core_hours) {
    job.max_core_hours =
        *request.max_core_hours / static_cast<double>(request.array_size.value_or(1));
  }
  const auto price = [&](const Site& part) {
    slurm::Cost cost = slurm::Cost::of(kind.price(config, part).figures);
    // The price is that of one solution, so a search for more gets all the time and memory.
    if (request.solutions.value_or("1") != "1") cost.p95_seconds = cost.memory_bytes = INFINITY;
    return cost;
  };
  job.allocation = slurm::allocate_run(site, settings, price, job.max_core_hours);

  for (const auto& assignment : request.overrides) job.arguments.push_back({"--set", assignment});
  if (job.takes_store) {
    job.arguments.push_back({"--site", full_path(request.site)});
    job.arguments.push_back(
        {"--capacity", fmt::format("{}MiB", site.nodes * (site.disk_bytes / MiB))});
  }
  if (request.solutions) {
    const std::string count = lower_case(trim(*request.solutions));
    if (!job.takes_store) refuse("--solutions does not apply to a {}", kind.name);
    if (count != "all" && parse_unsigned(count).value_or(0) == 0) {
      refuse("--solutions must be a positive whole number or 'all', not '{}'", excerpt(count));
    }
    job.arguments.push_back({"--solutions", count});
  }
  return job;
}

std::string describe_job(const slurm::Job& job) {
  const slurm::Allocation& asked = job.allocation;
  std::string text = fmt::format(
      "Asking for {} node(s) with {} rank(s) of {} core(s) and {} each, for {} at a time.",
      asked.nodes, asked.tasks_per_node, asked.cpus_per_task,
      format_bytes(asked.memory_mebibytes * MiB), format_seconds(60 * asked.minutes));
  if (const double seconds = asked.cost.expected_seconds; seconds > 0) {
    text +=
        fmt::format("\nPredicted for one solution: {}, or {} core-hours.", format_seconds(seconds),
                    format_count(seconds * static_cast<double>(asked.cores()) / 3600));
  }
  for (const auto& warning : asked.warnings) text += "\nwarning: " + warning;
  return text;
}

std::string enqueue(const slurm::Job& job, const std::string& script) {
  std::error_code error;
  std::filesystem::create_directories(job.directory, error);
  if (error)
    refuse("cannot create {}: {}; use another --run-dir", job.directory.string(), error.message());
  replace_file(job.directory / "job.sh", script);
  std::string id =
      slurm::submit_script(job.directory / "job.sh", job.directory, job.array_size.has_value());
  for (uint64_t task = 0; task < job.array_size.value_or(0); ++task) {
    std::filesystem::create_directory(job.directory / fmt::format("task-{}", task));
  }
  slurm::note_submission(job.directory, {id, job.name});
  return id;
}

ExitStatus submit(const World& world, const SubmitRequest& request) {
  if (request.calibrates == request.config.has_value()) {
    refuse("give either a CONFIG or --calibrate. See 'wagner submit --help'");
  }
  if (request.calibrates && (request.array_size || request.max_core_hours || request.seed ||
                             request.solutions || !request.overrides.empty())) {
    refuse("--calibrate goes only with --site, --nodes, --run-dir, --dry-run and --json");
  }
  Site site = read_site(request.site);
  const slurm::Settings settings = slurm::read_settings(site.slurm);
  site.nodes = request.nodes.value_or(site.nodes);
  const std::filesystem::path directory = request.directory.value_or(new_run_directory());
  check_directory(request, directory);

  slurm::Job job =
      request.calibrates
          ? slurm::Job{"wagner-calibrate", allocate_site(site, settings, calibration_seconds)}
          : run_job(request, site, settings);
  job.directory = std::filesystem::absolute(directory);
  const std::string script = request.calibrates ? calibration_script(job, settings, site.slurm)
                                                : run_script(job, settings);
  std::fprintf(stderr, "%s\n", describe_job(job).c_str());
  const Json id = request.is_dry_run ? Json() : Json(enqueue(job, script));
  if (request.json) {
    print_json(world, {{"job", id}, {"run_dir", job.directory.string()}, {"script", script}});
  } else if (request.is_dry_run) {
    print(world, script);
  } else {
    print(world, fmt::format("Submitted job {}. Follow it with:\n  wagner status {}",
                             id.get<std::string>(), shell_quote(directory.string())));
  }
  return ExitStatus::done;
}

void declare_submit(Command command) {
  const auto request = std::make_shared<SubmitRequest>();
  command.text("CONFIG", "", request->config, "The problem, and optionally its plan")
      .required("--site", request->site, "The site file, which describes the cluster")
      .flag("--dry-run", request->is_dry_run, "Print the job script, and submit nothing")
      .text("--run-dir", "DIR", request->directory,
            "On a shared file system; an existing run is resumed (default: a new one under runs/)")
      .number("--seed", request->seed, 0, INT64_MAX - 10'000,
              "Task i of an array adds i (default: drawn)")
      .number("--nodes", request->nodes, 1, 1 << 20, "Nodes for each run (default: the site's)")
      .number("--array", request->array_size, 1, 10'000,
              "Run this many seeds; the first success cancels the others")
      .positive("--max-core-hours", "HOURS", request->max_core_hours,
                "Stop, resumably, when all jobs together have used this much")
      .text("--solutions", "N|all", request->solutions, "How many to find (default: 1)")
      .overrides(request->overrides)
      .flag("--calibrate", request->calibrates, "Measure the nodes, and write RUN_DIR/site.toml")
      .json_flag(request->json)
      .examples(
          "  wagner submit config/fsb48.toml --site jobs/sites/example.toml --dry-run\n"
          "  wagner submit config/fsb48.toml --site my-site.toml --max-core-hours 500")
      .on_one_rank([request](const World& world) { return submit(world, *request); });
}

const Registration submit_command(50, "submit",
                                  "Run on a Slurm cluster, across as many jobs as it takes",
                                  declare_submit);

}  // namespace
}  // namespace wagner::cli
