#include "attack/driver.hpp"
#include "base/random.hpp"

namespace wagner {
namespace {

constexpr int most_known_bits = 56;

// Compressed positions shrink the leaves to the entries that agree with them.
std::map<int, Task::Known> known_positions(const Plan& plan, int top, const KnownEntry& known) {
  std::map<int, Task::Known> restrictions;
  if (known.positions.empty()) return restrictions;
  size_t first_bit = 0;
  for (const int leaf : leaves_below(plan, top)) {
    const int kept = kept_leaf_bits(plan.lists[leaf], plan.lists[top].layout);
    const int bits = std::min(kept, most_known_bits);
    restrictions[leaf] = {bit_window(known.positions, first_bit) & low_mask(bits), bits};
    first_bit += kept;
  }
  return restrictions;
}

}  // namespace

std::optional<std::vector<Pick>> recover_picks(const Drive& drive, Constants constants, int top,
                                               const KnownEntry& known) {
  const Shape& shape = drive.problem.shape();
  const Plan subtree = recovery_plan(drive.plan, top, shape.bits);
  // With the known value taken off, the entry that is sought is a solution of the subtree.
  ListConstants& own = constants.lists[top];
  own.added =
      shape.group == Group::exclusive_or ? own.added ^ known.value : own.added - known.value;
  for (const uint64_t word : known.value.words) own.tag = mix(own.tag + 1) ^ word;
  const auto flatten = [](std::span<const Pick> picks) {
    Solution flat;
    for (const Pick& pick : picks)
      flat.positions.insert(flat.positions.end(), {pick.block, pick.index});
    return std::optional(flat);
  };
  const Findings findings = drive.engine.search(
      {subtree, constants, flatten, 1, known_positions(drive.plan, top, known)});
  if (findings.stopped) return std::nullopt;
  if (findings.solutions.empty()) {
    fault(
        "list {} lacks an entry that it had before; an input file has changed, or this machine's "
        "memory is faulty",
        drive.plan.lists[top].name);
  }
  std::vector<Pick> picks;
  const std::vector<uint64_t>& flat = findings.solutions[0].positions;
  for (size_t at = 0; at < flat.size(); at += 2) picks.push_back({flat[at], flat[at + 1]});
  return picks;
}

}  // namespace wagner
