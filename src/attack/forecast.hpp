// Turns the engine's progress into the chance so far and the time left.
#pragma once

#include <map>

#include "attack/state.hpp"
#include "plan/layouts.hpp"
#include "run/progress.hpp"
#include "run/step_record.hpp"

namespace wagner {

class Forecast {
 public:
  Forecast(const PricedPlan& priced, const AttackState& state, Wanted wanted);

  ProgressState during(const std::string& list, double fraction, double rate) const;
  void step_done(const StepRecord& step);
  bool is_recovering() const;
  // The mean time of a round since this start, once each of its steps has run.
  std::optional<double> round_seconds() const;

 private:
  struct Predicted {
    double seconds = 0;
    double before = 0;  // the earlier steps of the first round, or of the recovery
    bool is_setup = false;
    double measured_seconds = 0;
    int times_run = 0;
  };
  const Predicted& predicted(const std::string& list) const;
  // Measured over predicted time: of whole rounds once one has run, and until then of single steps.
  double time_scale() const;

  const Cost& cost_;
  const std::string root_;
  const AttackState& state_;
  Wanted wanted_;
  std::map<std::string, Predicted> search_, recovery_;
  double predicted_seconds_ = 0;
  double measured_seconds_ = 0;
};

}  // namespace wagner
