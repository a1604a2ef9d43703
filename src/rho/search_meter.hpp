// Shows and records how a birthday search goes. Its work is cut into stretches, each of which ends
// with a checkpoint and is a step in run.h5. A round there is a hundredth of the expected work.
#pragma once

#include <string>

#include "base/stopwatch.hpp"
#include "run/run.hpp"

namespace wagner {

class SearchMeter {
 public:
  // `steps` are those of all ranks, starts and merged runs, here and below.
  SearchMeter(Run& run, std::string title, std::string step_unit, double expected_steps,
              uint64_t steps);

  void show(uint64_t steps);

  // Both are collective. `mine` has this rank's counts, and gets its times and round here.
  bool stretch_is_over() const;
  void end_stretch(StepRecord mine, uint64_t steps, bool is_solved);

 private:
  Run& run_;
  const std::string title_;
  const std::string step_unit_;
  const double expected_steps_;
  const uint64_t first_steps_;
  const Stopwatch age_;
  double stretch_start_seconds_;
};

}  // namespace wagner
