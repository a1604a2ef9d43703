#include "run/run.hpp"

#include <fcntl.h>
#include <fmt/chrono.h>
#include <sys/file.h>

#include <cstring>
#include <nlohmann/json.hpp>
#include <random>

#include "base/files.hpp"
#include "base/text.hpp"
#include "base/toml.hpp"
#include "base/units.hpp"
#include "run/build.hpp"
#include "run/checkpoint.hpp"
#include "run/difference.hpp"
#include "run/recorder.hpp"
#include "run/stop.hpp"

namespace wagner {
namespace {

constexpr int run_version = 1;
constexpr int solutions_version = 1;
constexpr std::string_view config_title = "# Written by wagner when this run began. Do not edit.\n";

uint64_t draw_48_bits() {
  std::random_device device;
  return (uint64_t{device()} << 32 | device()) >> 16;
}

}  // namespace

const char* name_of(Outcome outcome) {
  if (outcome == Outcome::solved) return "solved";
  return outcome == Outcome::exhausted ? "exhausted" : "stopped";
}

ExitStatus exit_status_of(Outcome outcome) {
  if (outcome == Outcome::solved) return ExitStatus::done;
  return outcome == Outcome::exhausted ? ExitStatus::negative : ExitStatus::stopped;
}

std::string new_run_directory() {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  localtime_r(&now, &local);
  return fmt::format("runs/{:%Y%m%d-%H%M%S}-{:08x}", local, draw_48_bits() >> 16);
}

Run::Run(const World& world, RunOptions options, std::string command)
    : world_(world),
      options_(std::move(options)),
      command_(std::move(command)),
      resources_(find_resources(world, options_)),
      progress_(world.is_leader(), options_.quiet) {
  if (options_.time_limit_seconds) stop_after(*options_.time_limit_seconds);
  seed_ = options_.seed.value_or(world.max(world.is_leader() ? draw_48_bits() : 0));
  id_ = world.broadcast(fmt::format("{:012x}", draw_48_bits()));
  directory_ = options_.directory.value_or(world.broadcast(new_run_directory()));
  read_directory();
  for (const auto& warning : resources_.warnings) {
    if (world.is_leader()) progress_.warn(warning);
  }
}

Run::~Run() {
  recorder_.reset();
  if (is_under_way_) progress_.end("failed", seconds());
}

void Run::read_directory() {
  const auto path = directory_ / "config.toml";
  const std::string text = world_.on_leader([&] {
    if (std::filesystem::exists(directory_) && !std::filesystem::is_directory(directory_)) {
      refuse("--run-dir {} is a file; name a directory", directory_.string());
    }
    refuse_if_cancelled(directory_);
    if (!std::filesystem::exists(path)) return std::string();
    std::string content = read_file(path, 16 * MiB);
    if (content.find("[run]") == std::string::npos) {
      refuse("{} was not written by wagner; give --run-dir a directory of its own", path.string());
    }
    lock_directory();
    return content;
  });
  if (text.empty()) return;

  stored_config_ = parse_toml(text, {path.string(), directory_, {}});
  const Table run = stored_config_->table("run");
  if (run.integer("version", 1, INT32_MAX) > run_version) {
    run.refuse_key("version", "is from a later release of wagner; resume the run with that one");
  }
  id_ = run.text("id");
  seed_ = run.integer("seed", 0, INT64_MAX);
  require_same("run", {{"version", run.json().at("version")},
                       {"command", command_},
                       {"id", id_},
                       {"seed", options_.seed.value_or(seed_)}});
}

void Run::lock_directory() {
  if (lock_.is_open()) return;
  const auto path = directory_ / "lock";
  lock_ = Descriptor(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (!lock_.is_open()) refuse("cannot write in {}: {}", directory_.string(), std::strerror(errno));
  // A killed run needs a moment to let go. Where locks are unsupported, go on without.
  for (const Stopwatch waited;
       flock(lock_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;) {
    if (waited.seconds() > 3) {
      refuse("another wagner is running in {}; wait for it, or use another --run-dir",
             directory_.string());
    }
    usleep(20'000);
  }
}

void Run::require_same(const std::string& table, const Json& wanted) const {
  if (!stored_config_) return;
  if (const auto difference =
          first_difference(table, stored_config_->table(table).json(), wanted)) {
    refuse("{} holds another run: {}. Ask for the same, or use a new --run-dir",
           directory_.string(), *difference);
  }
}

void Run::begin(const Json& config) {
  world_.on_leader([&] {
    if (stored_config_) return "";
    std::error_code error;
    std::filesystem::create_directories(directory_, error);
    if (error)
      refuse("cannot create {}: {}; use another --run-dir", directory_.string(), error.message());
    lock_directory();
    if (std::filesystem::exists(directory_ / "config.toml")) {
      refuse("another run began in {} just now; use another --run-dir", directory_.string());
    }
    Json tables{
        {"run", {{"version", run_version}, {"command", command_}, {"id", id_}, {"seed", seed_}}}};
    tables.update(config);
    replace_file(directory_ / "config.toml", std::string(config_title) + to_toml(tables));
    return "";
  });
  progress_.write_status_to(directory_);
  progress_.say(fmt::format("{} {} with seed {}", stored_config_ ? "Resuming" : "Running in",
                            directory_.string(), seed_));
  is_under_way_ = true;
  start_recording();
}

void Run::start_recording() {
  const auto machines = world_.all_gather(readable_json(describe_machine()));
  world_.on_leader([&] {
    const Build build = this_build();
    const char* job = std::getenv("SLURM_JOB_ID");
    Json start{{"time", std::time(nullptr)},
               {"command_line", options_.command_line},
               {"slurm_job", job == nullptr ? Json() : Json(job)},
               {"build",
                {{"version", build.version},
                 {"commit", build.commit},
                 {"compiler", build.compiler},
                 {"mpi", build.mpi},
                 {"vectors", build.vectors}}},
               {"threads", resources_.threads},
               {"memory_bytes", resources_.memory_bytes},
               {"ranks", Json::array()}};
    for (const auto& machine : machines) start["ranks"].push_back(Json::parse(machine));
    const Record blank{.command = command_,
                       .id = id_,
                       .seed = seed_,
                       .config = read_file(directory_ / "config.toml", 16 * MiB)};
    recorder_ = std::make_unique<Recorder>(directory_, blank, start, since_start_, progress_);
    return "";
  });
}

void Run::record_step(const StepRecord& step) {
  StepRow mine = StepRow::of(step);
  mine.start_seconds -= earlier_seconds_;
  mine.end_seconds -= earlier_seconds_;
  const auto gathered = world_.all_gather({reinterpret_cast<const char*>(&mine), sizeof mine});
  if (!recorder_) return;
  std::vector<StepRow> rows(gathered.size());
  for (size_t rank = 0; rank < rows.size(); ++rank) {
    std::memcpy(&rows[rank], gathered[rank].data(), sizeof(StepRow));
  }
  recorder_->add_step(step.list, std::move(rows));
}

void Run::record_round(uint64_t round, double chance, uint64_t solutions) {
  if (recorder_) recorder_->add_round(round, chance, solutions);
}

void Run::record_prediction(const Json& figures) {
  if (recorder_) recorder_->set_text(&Record::prediction, readable_json(figures));
}

Json Run::load_checkpoint() {
  const std::string document = world_.on_leader([&] {
    std::vector<std::string> warnings;
    const auto intact = read_checkpoint(directory_ / "checkpoint", warnings);
    for (const auto& warning : warnings) progress_.warn(warning);
    return intact.value_or("{}");
  });
  const Json checkpoint = Json::parse(document);
  if (checkpoint.value("id", "") != id_) return nullptr;
  earlier_seconds_ = checkpoint.at("seconds");
  return checkpoint.at("state");
}

void Run::save_checkpoint(const Json& state, Durability durability) {
  world_.on_leader([&] {
    const Json checkpoint{{"id", id_}, {"seconds", seconds()}, {"state", state}};
    write_checkpoint(directory_ / "checkpoint", checkpoint.dump(), durability);
    return "";
  });
}

void Run::save_solutions(const Json& claim) {
  world_.on_leader([&] {
    Json document{{"format", "wagner-solutions"}, {"version", solutions_version}, {"seed", seed_}};
    document.update(claim);
    const std::string text = readable_json(document) + "\n";
    replace_file(directory_ / "solutions.json", text);
    if (recorder_) recorder_->set_text(&Record::solutions, text);
    return "";
  });
}

void Run::end(Outcome outcome) {
  is_under_way_ = false;
  if (recorder_) recorder_->finish(name_of(outcome));
  recorder_.reset();
  progress_.end(name_of(outcome), seconds());
  if (outcome != Outcome::stopped || !world_.is_leader()) return;
  if (is_cancelled(directory_)) {
    std::fputs("Cancelled.\n", stderr);
  } else {
    std::fprintf(stderr, "Stopped. Resume with:\n  %s\n", resume_command().c_str());
  }
}

std::string Run::resume_command() const {
  std::string command = world_.ranks() > 1 ? fmt::format("mpiexec -n {} ", world_.ranks()) : "";
  for (const auto& word : options_.command_line) command += shell_quote(word) + " ";
  if (!options_.directory) command += "--run-dir " + shell_quote(directory_.string());
  return std::string(trim(command));
}

void refuse_unknown_tables(const Table& config) {
  if (!config.has("run")) config.allow_only({"problem", "plan"});
}

}  // namespace wagner
