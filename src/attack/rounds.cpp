#include <cmath>

#include "attack/driver.hpp"

namespace wagner {
namespace {

constexpr double least_judged_entries = 4096;
// Lists are judged once, in this round, so that a short search is left to end by itself.
constexpr uint64_t judged_round = 64;

// Under most constants, lists of values that are far from uniform come out nearly empty.
void require_plausible_sizes(const Drive& drive, const std::vector<ListSummary>& lists) {
  if (drive.problem.shape().height > 0 || !drive.state.solutions.empty()) return;
  const Geometry geometry = geometry_of(drive.plan, drive.problem.shape());
  for (const ListSummary& list : lists) {
    const double expected = std::exp2(geometry[list.list].log2_entries);
    if (expected < least_judged_entries ||
        static_cast<double>(list.entries) > expected / least_judged_entries)
      continue;
    refuse(
        "the input is too skewed: list {} has {} entries, where uniform values give {:.0f}. Remove "
        "repeated "
        "values, or bits that all values share",
        drive.plan.lists[list.list].name, list.entries, expected);
  }
}

bool recover_open_matches(const Drive& drive, const Constants& constants) {
  AttackState& state = drive.state;
  const List& root = drive.plan.lists.back();
  while (!state.open_matches.empty() && drive.missing() > 0) {
    const OpenMatch match = state.open_matches.front();
    drive.checkpoint();
    if (state.first_half.empty()) {
      const auto left = recover_picks(drive, constants, root.left, match.left);
      if (!left) return false;
      state.first_half = *left;
      drive.checkpoint();
    }
    auto picks = recover_picks(drive, constants, root.right, match.right);
    if (!picks) return false;
    picks->insert(picks->begin(), state.first_half.begin(), state.first_half.end());
    if (auto solution = drive.verified(constants.instance, *picks)) state.add(std::move(*solution));
    state.first_half.clear();
    state.open_matches.erase(state.open_matches.begin());
  }
  state.open_matches.clear();
  return true;
}

}  // namespace

std::optional<Solution> Drive::verified(uint64_t instance, std::span<const Pick> picks) const {
  std::optional<Solution> solution = problem.solution_of(instance, picks);
  if (!solution || state.has(*solution) || !problem.verify(*solution).valid) return std::nullopt;
  return solution;
}

bool repeat_rounds(const Drive& drive) {
  AttackState& state = drive.state;
  while (drive.missing() > 0 && state.round < drive.space.rounds().value_or(UINT64_MAX)) {
    const Constants constants = drive.space.of_round(drive.problem, drive.seed, state.round);
    if (state.open_matches.empty()) {
      const auto accept = [&](std::span<const Pick> picks) {
        return drive.verified(constants.instance, picks);
      };
      Findings findings = drive.engine.search({drive.plan, constants, accept, drive.missing()});
      state.add(findings.lists);
      if (findings.stopped) return false;
      if (state.round == judged_round) require_plausible_sizes(drive, findings.lists);
      for (Solution& solution : findings.solutions) {
        if (drive.missing() > 0) state.add(std::move(solution));
      }
      state.open_matches = std::move(findings.open_matches);
    }
    if (!recover_open_matches(drive, constants)) return false;
    ++state.round;
    drive.round_done();
  }
  return true;
}

}  // namespace wagner
