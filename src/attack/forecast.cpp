#include "attack/forecast.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace wagner {

Forecast::Forecast(const PricedPlan& priced, const AttackState& state, Wanted wanted)
    : cost_(priced.cost), root_(priced.plan.lists.back().name), state_(state), wanted_(wanted) {
  std::map<Phase, double> before;
  for (const PricedStep& step : cost_.steps) {
    const auto seconds = static_cast<double>(step.time.seconds);
    auto& steps = step.phase == Phase::recovery ? recovery_ : search_;
    steps.emplace(priced.plan.lists[step.list].name,
                  Predicted{seconds, before[step.phase], step.phase == Phase::setup});
    before[step.phase] += seconds;
  }
}

bool Forecast::is_recovering() const {
  return !state_.open_matches.empty() || (state_.walk && state_.walk->finished());
}

const Forecast::Predicted& Forecast::predicted(const std::string& list) const {
  return (is_recovering() ? recovery_ : search_).at(list);
}

void Forecast::step_done(const StepRecord& step) {
  // A recovery's steps may be cut short or shrunk, and a root may stop early.
  if (is_recovering()) return;
  Predicted& own = search_.at(step.list);
  own.measured_seconds += step.seconds;
  ++own.times_run;
  if (step.list == root_) return;
  predicted_seconds_ += predicted(step.list).seconds;
  measured_seconds_ += step.seconds;
}

std::optional<double> Forecast::round_seconds() const {
  double seconds = 0;
  for (const auto& [list, step] : search_) {
    if (step.is_setup) continue;
    if (step.times_run == 0) return std::nullopt;
    seconds += step.measured_seconds / step.times_run;
  }
  return seconds;
}

double Forecast::time_scale() const {
  // The model can be wrong about the root and about the other steps in opposite ways.
  const auto round = is_recovering() ? std::nullopt : round_seconds();
  if (round) return *round / static_cast<double>(cost_.round_seconds);
  return predicted_seconds_ > 0 ? measured_seconds_ / predicted_seconds_ : 1;
}

ProgressState Forecast::during(const std::string& list, double fraction, double rate) const {
  const Predicted& step = predicted(list);
  const Odds& odds = cost_.odds;
  const Amount done = step.before + fraction * step.seconds;
  const Amount rounds = state_.round + (list == root_ ? fraction : 0);
  // Rounds are independent, so those that failed do not shorten the rest.
  Amount runs = odds.expected_runs;
  if (odds.is_pollard) runs = std::max(runs - rounds, runs / 4);
  if (wanted_) runs *= 1 - static_cast<Amount>(state_.solutions.size()) / *wanted_;
  runs = std::min(std::max(runs, Amount{1}), odds.rounds - state_.round);
  Amount left = cost_.recovery_seconds - done;
  if (!is_recovering())
    left += runs * cost_.round_seconds + (step.is_setup ? cost_.setup_seconds : 0);
  return {.step = fmt::format("{}{} of round {}", is_recovering() ? "recovering " : "", list,
                              state_.round + 1),
          .step_fraction = fraction,
          .rate = rate,
          .rounds_done = state_.round,
          .chance = is_recovering() ? 1 : odds.chance_after(rounds),
          .seconds_left = static_cast<double>(std::max(Amount{0}, left)) * time_scale()};
}

}  // namespace wagner
