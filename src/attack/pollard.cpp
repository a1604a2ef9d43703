// Pollard iteration (Bernstein, "Better price-performance ratios for generalized birthday
// attacks"). A point of the walk chooses all constants, and its image is the least root value under
// them.
#include "attack/driver.hpp"
#include "base/random.hpp"

namespace wagner {
namespace {

// No value has a bit in the last word, so it marks points that are not values.
Wide marked_point(uint64_t mark) {
  Wide point;
  point.words.back() = mark | 1;
  return point;
}

// Each walk has a map of its own, so a useless collision is not met again.
uint64_t stream_of(const Wide& point, uint64_t walk) {
  uint64_t stream = walk;
  for (const uint64_t word : point.words) stream = mix(stream + 1) ^ word;
  return mix(stream);
}

Constants constants_at(const Drive& drive, const Wide& point) {
  Constants constants =
      drive.space.of_stream(drive.problem, drive.seed, stream_of(point, drive.state.walks));
  constants.round = constants.epoch_start = drive.state.round;
  return constants;
}

bool take_step(const Drive& drive, CycleSearch<Wide>& walk) {
  const Constants constants = constants_at(drive, walk.next_input());
  const Findings findings = drive.engine.search({drive.plan, constants});
  drive.state.add(findings.lists);
  if (findings.stopped) return false;
  walk.accept(findings.least.value_or(marked_point(constants.lists.back().tag)));
  ++drive.state.round;
  drive.round_done();
  return true;
}

bool recover_collision(const Drive& drive, const CycleSearch<Wide>& walk) {
  AttackState& state = drive.state;
  const Constants first = constants_at(drive, walk.tortoise);
  const Constants second = constants_at(drive, walk.hare);
  if (!walk.found() || walk.image.words.back() != 0 ||
      first.lists.back().tag == second.lists.back().tag)
    return true;
  drive.checkpoint();
  if (state.first_half.empty()) {
    const auto half = recover_picks(drive, first, drive.plan.root(), {walk.image});
    if (!half) return false;
    state.first_half = *half;
    drive.checkpoint();
  }
  auto picks = recover_picks(drive, second, drive.plan.root(), {walk.image});
  if (!picks) return false;
  picks->insert(picks->end(), state.first_half.begin(), state.first_half.end());
  state.first_half.clear();
  if (auto solution = drive.verified(0, *picks)) state.add(std::move(*solution));
  return true;
}

}  // namespace

bool iterate_pollard(const Drive& drive) {
  AttackState& state = drive.state;
  while (drive.missing() > 0) {
    if (!state.walk) state.walk = start_cycle_search(CycleMethod::brent, marked_point(0));
    CycleSearch<Wide>& walk = *state.walk;
    while (!walk.finished()) {
      if (!take_step(drive, walk)) return false;
    }
    if (!recover_collision(drive, walk)) return false;
    state.walk.reset();
    ++state.walks;
  }
  return true;
}

}  // namespace wagner
