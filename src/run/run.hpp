// One long computation and its run directory. Only the leader touches the directory's documents.
// Calls are collective unless they only return a member.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "base/descriptor.hpp"
#include "base/files.hpp"
#include "base/stopwatch.hpp"
#include "base/table.hpp"
#include "comm/world.hpp"
#include "run/options.hpp"
#include "run/progress.hpp"
#include "run/resources.hpp"
#include "run/step_record.hpp"

namespace wagner {

class Recorder;

enum class Outcome { solved, exhausted, stopped };
const char* name_of(Outcome outcome);
ExitStatus exit_status_of(Outcome outcome);

// A name under runs/ with enough random bits for many runs that start in one second.
std::string new_run_directory();

class Run {
 public:
  // Finds the resources and the seed, and reads an existing run directory. Changes nothing.
  Run(const World& world, RunOptions options, std::string command);
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  ~Run();

  const World& world() const { return world_; }
  const Resources& resources() const { return resources_; }
  Progress& progress() { return progress_; }
  uint64_t seed() const { return seed_; }
  // Tells this run from all others, whatever their seeds.
  const std::string& id() const { return id_; }
  // It exists once the run has begun.
  const std::filesystem::path& directory() const { return directory_; }

  // The tables that begin() stored, if this is a resume.
  const std::optional<Table>& stored_config() const { return stored_config_; }
  // Refuses a resume whose stored `table` differs from `wanted`, naming the key.
  void require_same(const std::string& table, const Json& wanted) const;

  // Call when nothing is left to refuse. A new run gets its directory and config.toml, which
  // holds the tables of `config`.
  void begin(const Json& config);

  // The state last saved, or null.
  Json load_checkpoint();
  // Only the leader's arguments count.
  void save_checkpoint(const Json& state, Durability durability = Durability::power_loss);
  // Writes solutions.json. `claim` has "problem" and "solutions"; format and seed are added.
  void save_solutions(const Json& claim);

  // These three go to run.h5, after begin(). They do no I/O, and may be called millions of times.
  // Every rank passes its own row.
  void record_step(const StepRecord& step);
  // `chance` and `solutions` count all rounds up to this one. Only the leader's call counts.
  void record_round(uint64_t round, double chance, uint64_t solutions);
  // The object that `wagner plan --json` prints. Only the leader's call counts.
  void record_prediction(const Json& figures);

  // Time worked, earlier starts included.
  double seconds() const { return earlier_seconds_ + since_start_.seconds(); }

  // Records the outcome. A stopped run prints the command that resumes it.
  void end(Outcome outcome);

 private:
  void read_directory();
  void lock_directory();
  void start_recording();
  std::string resume_command() const;

  const World& world_;
  const RunOptions options_;
  const std::string command_;
  const Resources resources_;
  Progress progress_;
  uint64_t seed_ = 0;
  std::string id_;
  std::filesystem::path directory_;
  std::optional<Table> stored_config_;
  Descriptor lock_;
  bool is_under_way_ = false;
  double earlier_seconds_ = 0;
  Stopwatch since_start_;
  std::unique_ptr<Recorder> recorder_;
};

// For a user's configuration. A run directory's own config.toml passes, and stands for its plan.
void refuse_unknown_tables(const Table& config);

}  // namespace wagner
