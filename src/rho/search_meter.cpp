#include "rho/search_meter.hpp"

#include <algorithm>

#include "rho/search_shape.hpp"

namespace wagner {

SearchMeter::SearchMeter(Run& run, std::string title, std::string step_unit, double expected_steps,
                         uint64_t steps)
    : run_(run),
      title_(std::move(title)),
      step_unit_(std::move(step_unit)),
      expected_steps_(expected_steps),
      first_steps_(steps),
      stretch_start_seconds_(run.seconds()) {}

void SearchMeter::show(uint64_t steps) {
  const auto done = static_cast<double>(steps);
  const double left = steps_left(done, expected_steps_);
  const double rate = static_cast<double>(steps - first_steps_) / age_.seconds();
  run_.progress().update({.step = title_,
                          .step_fraction = done / (done + left),
                          .rate = rate,
                          .rate_unit = step_unit_,
                          .chance = chance_of_merge(done, expected_steps_),
                          .seconds_left = left / rate,
                          .seconds = run_.seconds()});
}

bool SearchMeter::stretch_is_over() const {
  const double pause = std::clamp(run_.seconds() / 20, 1.0, longest_stretch_seconds);
  return run_.world().any(run_.seconds() - stretch_start_seconds_ > pause);
}

void SearchMeter::end_stretch(StepRecord mine, uint64_t steps, bool is_solved) {
  const auto done = static_cast<double>(steps);
  mine.round = static_cast<uint64_t>(100 * done / expected_steps_);
  mine.start_seconds = std::exchange(stretch_start_seconds_, run_.seconds());
  mine.seconds = stretch_start_seconds_ - mine.start_seconds;
  run_.record_step(mine);
  run_.record_round(mine.round, chance_of_merge(done, expected_steps_), is_solved ? 1 : 0);
}

}  // namespace wagner
