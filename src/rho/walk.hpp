// What the parallel search of van Oorschot and Wiener asks of the function that it walks.
//
// A trail starts at a point that follows from a 64-bit seed, and ends at the first distinguished
// point after its start. Trails that merge end at the same point. The search keeps only the seed
// and a hash of the end, and has the walk recompute two trails whose hashes agree.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/random.hpp"

namespace wagner {

struct DistinguishedPoint {
  uint64_t seed;
  uint64_t hash;    // of the end, or of its class; all 64 bits are well mixed
  uint64_t length;  // steps
};

struct TrailRules {
  // Which points are distinguished, in the walk's own terms: a number of zero bits, or a weight.
  int criterion = 0;
  double mean_steps = 1;

  // A longer trail is taken to be caught in a cycle. One sound trail in e^20 is lost with them.
  uint64_t max_steps() const { return static_cast<uint64_t>(20 * mean_steps) + 20; }
};

// One thread's trails, one in each lane. A lane whose trail ends, or grows past max_steps(), starts
// another from the next seed.
class Walker {
 public:
  virtual ~Walker() = default;

  // Moves every lane by about `steps_per_lane` >= 1 and appends the ends that were reached. Returns
  // the steps of all lanes together.
  virtual uint64_t advance(uint64_t steps_per_lane, std::vector<DistinguishedPoint>& ends) = 0;
};

struct Resolution {
  uint64_t steps = 0;
  // Text that the walk's owner reads back. There is none when the match was useless: only the
  // hashes agreed, one trail started on the other, or the relation says nothing.
  std::optional<std::string> answer;
};

// All of these may be called from several threads at once.
class Walk {
 public:
  virtual ~Walk() = default;

  // One line that fixes the step, the starts and the hash, with a version of their definition.
  // Points of separate runs are merged when this and the criterion agree, so the walk should not
  // depend on the seed of the run.
  virtual std::string identity() const = 0;

  // The mean steps until two trails merge usefully: sqrt(pi N / 2) for N points or classes.
  virtual double expected_steps() const = 0;

  // The rules whose trails come nearest to this mean length, which is 1 or more.
  virtual TrailRules rules_near(double mean_steps) const = 0;

  // The lanes that a walker needs for its full speed. A small search asks for fewer, down to one,
  // since the steps of all trails under way are spent before a merge is seen.
  virtual size_t full_lanes() const = 0;

  virtual std::unique_ptr<Walker> walker(const TrailRules& rules, size_t lanes,
                                         Random seeds) const = 0;

  // Recomputes two trails. The seeds differ, and may come from a damaged file, so this gives up
  // on a trail after max_steps().
  virtual Resolution resolve(const TrailRules& rules, uint64_t first_seed,
                             uint64_t second_seed) const = 0;
};

}  // namespace wagner
