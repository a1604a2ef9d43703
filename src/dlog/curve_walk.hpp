// What the walks on a curve share. With base P and target Q, the trail of seed s starts at P + sQ.
// A kernel moves many trails at once and knows only their points. When two trails have met, plain
// arithmetic retraces them and follows their coefficients.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "curves/curve.hpp"
#include "rho/walk.hpp"

namespace wagner::dlog {

using curves::Instance;
using curves::Integer;
using curves::Point;

// A kernel: points that step together, and share one inversion.
class Lanes {
 public:
  virtual ~Lanes() = default;

  // Every lane gets a finite point of the group before the first step.
  virtual void put(size_t lane, const Point& point) = 0;
  virtual Point get(size_t lane) const = 0;
  // Appends the lanes that have reached a distinguished point.
  virtual void step(std::vector<size_t>& arrived) = 0;
};

// point = of_base * P + of_target * Q
struct Trail {
  Point point;
  Integer of_base, of_target;
  uint64_t steps = 0;
};

// The order is an odd prime, and the target a finite multiple of the base. An answer is the
// logarithm in decimal.
class CurveWalk : public Walk {
 public:
  explicit CurveWalk(Instance instance) : instance_(std::move(instance)) {}

  const Instance& instance() const { return instance_; }

  // The walk, and the kernel that this processor gets, in words.
  virtual std::string description() const = 0;
  virtual std::unique_ptr<Lanes> lanes(int criterion, size_t count) const = 0;
  // The same for all points of a class.
  virtual uint64_t hash(const Point& point) const = 0;

  // Nothing if the trail starts at infinity or reaches no distinguished point in time.
  std::optional<Trail> retrace(const TrailRules& rules, uint64_t seed) const;

  std::string identity() const final;
  size_t full_lanes() const final;
  std::unique_ptr<Walker> walker(const TrailRules& rules, size_t count, Random seeds) const final;
  Resolution resolve(const TrailRules& rules, uint64_t first_seed,
                     uint64_t second_seed) const final;

 protected:
  // Longer trails would mostly end in cycles, or never.
  double longest_mean_steps() const;

 private:
  // Names the step and the hash, with the version of their definition.
  virtual std::string definition() const = 0;
  // As many as the kernel's arrays can have and stay in the L2 cache.
  virtual size_t most_lanes() const = 0;
  // Moves to the next distinguished point, or returns false after max_steps().
  virtual bool follow(const TrailRules& rules, Trail& trail) const = 0;
  // The u with first = u * second, if the points are of one class.
  virtual std::optional<Integer> ratio(const Point& first, const Point& second) const = 0;

  Instance instance_;
};

uint64_t hash_words(const curves::Words& words);

}  // namespace wagner::dlog
