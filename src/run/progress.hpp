// Tells the user how a run goes: a live bar on a terminal, plain lines in a log, and status.json
// in the run directory. Only the leader's instance says anything. Safe in any thread.
#pragma once

#include <cstdint>
#include <filesystem>
#include <mutex>
#include <string>

#include "base/stopwatch.hpp"

namespace wagner {

struct ProgressState {
  std::string step;
  double step_fraction = 0;
  double rate = 0;
  std::string rate_unit = "entries";
  uint64_t rounds_done = 0;
  double chance = 0;        // that a run with this much work done has succeeded
  double seconds_left = 0;  // expected
  double seconds = 0;       // since the run first started, stops left out
};

class Progress {
 public:
  Progress(bool is_leader, bool quiet);
  ~Progress();

  void write_status_to(const std::filesystem::path& directory);

  void say(const std::string& line);
  // Printed even when quiet, and by any rank.
  void warn(const std::string& line);

  // Cheap to call often: it prints and writes at its own pace.
  void update(const ProgressState& state);
  // Rewrites a status that has grown old, so that other machines can tell that the run is alive.
  void show_life();
  // Clears the bar. `outcome` is solved, exhausted, stopped or failed.
  void end(const std::string& outcome, double seconds);

 private:
  void clear_bar();
  void draw_bar();
  void write_status(const std::string& outcome);

  const bool is_leader_;
  const bool speaks_;
  const bool is_terminal_;
  std::mutex mutex_;
  std::filesystem::path status_path_;
  ProgressState state_;
  std::string logged_step_;
  bool bar_is_shown_ = false;
  Stopwatch age_;
  Stopwatch since_shown_;
  Stopwatch since_status_;
};

}  // namespace wagner
