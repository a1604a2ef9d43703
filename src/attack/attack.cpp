#include "attack/attack.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "attack/driver.hpp"
#include "attack/forecast.hpp"
#include "attack/resume.hpp"
#include "base/units.hpp"
#include "plan/describe.hpp"
#include "plan/planner.hpp"
#include "plan/tree.hpp"
#include "plan/tree_search.hpp"
#include "problems/linearized.hpp"

namespace wagner {
namespace {

constexpr double hopeless_seconds = 100 * 365.25 * 86400;
// Short rounds in RAM are saved this seldom, and so as to take under 2% of the time.
constexpr double checkpoint_pause_seconds = 1;
constexpr double checkpoint_pause_factor = 50;

Json inputs_json(const Problem& problem) {
  Json inputs = Json::array();
  for (const InputFile& file : problem.inputs())
    inputs.push_back({{"file", file.path.string()}, {"sha256", file.sha256}});
  return inputs;
}

class Attack {
 public:
  Attack(Run& run, const Problem& problem, const AttackRequest& request)
      : run_(run),
        world_(run.world()),
        problem_(problem),
        request_(request),
        wanted_(wanted_of(run, request)) {}

  AttackResult run() {
    require_same_attack(run_, problem_, request_);
    if (run_.stored_config()) state_ = AttackState::from_json(run_.load_checkpoint());
    place_ = find_store_place(world_, request_.store, run_.directory(), run_.id(),
                              run_.stored_config().has_value());
    site_ = with_resources(request_.site, world_, run_.resources(), place_.capacity_bytes);
    const Pins pins =
        Pins::read(run_.stored_config() ? run_.stored_config()->table("plan") : request_.pins);
    priced_ = choose_plan(problem_.shape(), site_, pins, wanted_);
    for (Solution& solution : problem_.evident_solutions()) {
      if (is_short() && problem_.verify(solution).valid) state_.add(std::move(solution));
    }
    const bool needs_search = !state_.is_finished && is_short() && !problem_.obstacle();
    if (needs_search) require_feasible(pins);
    run_.begin(attack_config(run_, problem_, request_, priced_.plan));
    if (!state_.is_finished) announce();
    state_.is_finished = !needs_search || search();
    checkpoint(Durability::power_loss);
    return finish();
  }

 private:
  bool uses_store() const { return priced_.cost.footprint.storage_bytes > 0; }
  bool is_short() const { return !wanted_ || state_.solutions.size() < *wanted_; }

  void require_feasible(const Pins& pins) const {
    if (uses_store()) require_same_ranks(run_);
    const Amount storage = priced_.cost.footprint.storage_bytes;
    if (run_.stored_config() && !place_.tightest.empty() &&
        storage > static_cast<Amount>(place_.capacity_bytes) * world_.ranks()) {
      fault(
          "{}: no space left for the {} that each rank needs; make room or give another --store, "
          "and resume",
          place_.tightest, format_bytes(storage / world_.ranks()));
    }
    require_fit(priced_, problem_.shape(), site_, pins, wanted_);
    if (priced_.cost.expected_seconds > hopeless_seconds && !request_.has_time_limit &&
        !run_.stored_config()) {
      refuse(
          "the best plan for these budgets is predicted to take {}. {}{}Try a smaller problem or "
          "larger "
          "budgets with `wagner plan`, or give --time-limit to run it all the same",
          format_seconds(priced_.cost.expected_seconds), odds_warning(priced_, problem_.shape()),
          odds_warning(priced_, problem_.shape()).empty() ? "" : " ");
    }
    if (const auto limit =
            engine_limit(priced_.plan, working_shape(problem_.shape(), priced_.plan.linearized))) {
      refuse("the plan can be priced but not run: {}", *limit);
    }
  }

  void announce() {
    Progress& progress = run_.progress();
    progress.say(fmt::format("Looking for {}, on {} rank{} of {} thread{}", problem_.title(),
                             world_.ranks(), world_.ranks() == 1 ? "" : "s",
                             priced_.cost.footprint.sizing.workers,
                             priced_.cost.footprint.sizing.workers == 1 ? "" : "s"));
    progress.say(plan_summary(priced_, problem_.shape()));
    if (!world_.is_leader()) return;
    run_.record_prediction(plan_figures(priced_, problem_.shape(), site_));
    const std::string warning =
        problem_.obstacle().value_or(odds_warning(priced_, problem_.shape()));
    if (!warning.empty() && is_short()) progress.warn(warning);
  }

  EngineSetup engine_setup(Forecast& forecast) {
    EngineSetup setup{.sizing = priced_.cost.footprint.sizing,
                      .most_capacity_bytes = place_.capacity_bytes};
    setup.warn = [this](const std::string& line) {
      if (world_.is_leader()) run_.progress().warn(line);
    };
    if (uses_store()) {
      create_store_directories(world_, place_);
      setup.store = place_.options;
      setup.store.warn = setup.warn;
    }
    setup.progress = [this, &forecast](const std::string& list, double fraction, double rate) {
      if (!world_.is_leader() || (since_progress_.seconds() < 0.02 && fraction > 0)) return;
      since_progress_.restart();
      ProgressState state = forecast.during(list, fraction, rate);
      state.seconds = run_.seconds();
      run_.progress().update(state);
    };
    setup.step_done = [this, &forecast](StepRecord step) {
      forecast.step_done(step);
      uncounted_bytes_sent_ += step.bytes_sent;
      step.start_seconds = run_.seconds() - step.seconds;
      run_.record_step(step);
    };
    return setup;
  }

  bool search() {
    const Plan& plan = priced_.plan;
    std::unique_ptr<Problem> linearized;
    if (!plan.linearized.empty())
      world_.together([&] { linearized = linearize(problem_, plan.linearized, run_.seed()); });
    const Problem& problem = linearized ? *linearized : problem_;
    Forecast forecast(priced_, state_, wanted_);
    engine_ = std::make_unique<Engine>(world_, problem, engine_setup(forecast));
    if (uses_store() && state_.store_bytes_written > 0 && !engine_->resumed_lists() &&
        world_.is_leader()) {
      run_.progress().warn(
          "the store holds no lists of this run; they are built again, and finished rounds are "
          "kept");
    }
    const ConstantSpace space(plan, problem.shape());
    const Drive drive{problem,
                      plan,
                      space,
                      run_.seed(),
                      wanted_,
                      *engine_,
                      state_,
                      [this] { checkpoint(); },
                      [this] { round_done(); }};
    state_.is_finished =
        plan.method == Method::pollard ? iterate_pollard(drive) : repeat_rounds(drive);
    // A short run syncs only once its store is gone, so that those lists need never reach the disk.
    checkpoint(run_.seconds() > sync_pause_seconds ? Durability::power_loss
                                                   : Durability::process_crash);
    if (state_.is_finished) world_.together([this] { engine_->discard_store(); });
    engine_.reset();
    round_seconds_ = forecast.round_seconds();
    return state_.is_finished;
  }

  void checkpoint() {
    checkpoint(since_sync_.seconds() > sync_pause_seconds ? Durability::power_loss
                                                          : Durability::process_crash);
  }

  void checkpoint(Durability durability) {
    const Stopwatch saving;
    if (engine_) {
      const fs::Usage usage = engine_->store_usage();
      std::array sums{usage.bytes_written - std::exchange(counted_bytes_, usage.bytes_written),
                      usage.peak_bytes, std::exchange(uncounted_bytes_sent_, 0),
                      usage.bytes_read - std::exchange(counted_read_bytes_, usage.bytes_read)};
      world_.sum(sums);
      state_.store_bytes_written += sums[0];
      state_.peak_store_bytes = std::max(state_.peak_store_bytes, sums[1]);
      state_.network_bytes_sent += sums[2];
      state_.store_bytes_read += sums[3];
    }
    run_.save_checkpoint(state_.json(), durability);
    if (durability == Durability::power_loss) since_sync_.restart();
    pause_seconds_ = std::max(checkpoint_pause_seconds, checkpoint_pause_factor * saving.seconds());
    since_checkpoint_.restart();
  }

  // The next round overwrites the lists in the store, so the checkpoint must not lag behind them.
  void round_done() {
    run_.record_round(state_.round - 1, priced_.cost.odds.chance_after(state_.round),
                      state_.solutions.size());
    if (is_short() && (uses_store() || world_.any(since_checkpoint_.seconds() > pause_seconds_)))
      checkpoint();
  }

  AttackResult finish() {
    Outcome outcome = Outcome::stopped;
    if (state_.is_finished) {
      outcome =
          (wanted_ ? is_short() : state_.solutions.empty()) ? Outcome::exhausted : Outcome::solved;
    }
    if (state_.is_finished || !state_.solutions.empty()) {
      Json solutions = Json::array();
      for (const Solution& solution : state_.solutions)
        solutions.push_back(solution_json(problem_, solution));
      run_.save_solutions({{"problem", request_.problem.json()},
                           {"inputs", inputs_json(problem_)},
                           {"solutions", solutions}});
    }
    run_.end(outcome);
    const bool is_exhaustive =
        problem_.obstacle() ||
        is_complete(priced_.plan, working_shape(problem_.shape(), priced_.plan.linearized));
    return {outcome, std::move(state_), std::move(priced_.plan), is_exhaustive, round_seconds_};
  }

  Run& run_;
  const World& world_;
  const Problem& problem_;
  const AttackRequest& request_;
  const Wanted wanted_;
  AttackState state_;
  StorePlace place_;
  Site site_;
  PricedPlan priced_;
  std::unique_ptr<Engine> engine_;
  uint64_t counted_bytes_ = 0;  // of those written to the store
  uint64_t counted_read_bytes_ = 0;
  uint64_t uncounted_bytes_sent_ = 0;
  std::optional<double> round_seconds_;
  double pause_seconds_ = checkpoint_pause_seconds;
  Stopwatch since_checkpoint_, since_sync_, since_progress_;
};

}  // namespace

Site with_resources(Site site, const World& world, const Resources& resources,
                    uint64_t capacity_of_rank) {
  site.nodes = resources.machines;
  site.ranks = (world.ranks() + resources.machines - 1) / resources.machines;
  site.cores = resources.threads * site.ranks;
  site.memory_bytes = resources.memory_bytes * site.ranks;
  site.disk_bytes = capacity_of_rank * site.ranks;
  // Machines with unequal numbers of ranks are priced as one machine for each rank.
  if (std::cmp_equal(site.all_ranks(), world.ranks())) return site;
  return with_resources(site, world, {resources.threads, resources.memory_bytes, world.ranks()},
                        capacity_of_rank);
}

Json solution_json(const Problem& problem, const Solution& solution) {
  Json row{{"positions", solution.positions}};
  if (solution.instance != 0) row["instance"] = solution.instance;
  const Details details = problem.details(solution);
  for (const auto& [name, text] : details.fields) row[name] = text;
  if (!details.values.empty()) row["values"] = details.values;
  return row;
}

AttackResult run_attack(Run& run, const Problem& problem, const AttackRequest& request) {
  return Attack(run, problem, request).run();
}

}  // namespace wagner
