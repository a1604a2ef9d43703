// Floyd's or Brent's method on a truncated hash, in a form that a checkpoint can hold.
#pragma once

#include <optional>

#include "collide/collision_verifier.hpp"
#include "collide/truncated_hash.hpp"
#include "rho/cycle.hpp"

namespace wagner {

class CycleCollider {
 public:
  CycleCollider(const TruncatedHash& hash, CycleMethod method, uint64_t seed);

  // Returns the messages once they are found.
  std::optional<MessagePair> advance(uint64_t most_evaluations);
  uint64_t evaluations() const { return search_.evaluations; }

  Json state() const;
  void restore(const Table& state);

 private:
  void start(CycleMethod method, uint64_t evaluations);

  const TruncatedHash& hash_;
  const uint64_t seed_;
  // Added to every point. Without it all seeds would run into the few cycles of one function, and
  // find the same collisions at much the same cost.
  const uint64_t salt_;
  CycleSearch<HashPoint> search_;
};

}  // namespace wagner
