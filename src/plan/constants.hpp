// The clamping constants of each round.
//
// Each join has a constant: the value that both its children are clamped to. It cancels in their
// difference, so the root still sums to the target, and every solution belongs to exactly one
// choice of all constants. Bits that can change without touching a kept list change every round.
// The others change every *epoch*, when those have run out, and the kept lists are built again.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "plan/plan.hpp"
#include "problems/problem.hpp"

namespace wagner {

struct ListConstants {
  Wide added;            // to each entry as it is built
  Wide offset;           // all that was added here and below
  bool negated = false;  // the picks below count negatively
  uint64_t tag = 0;      // equal tags mean equal entries
};

struct Constants {
  uint64_t instance = 0;
  uint64_t round = 0;
  uint64_t epoch_start = 0;  // the round for which kept lists were first built
  std::vector<ListConstants> lists;
};

class ConstantSpace {
 public:
  ConstantSpace(const Plan& plan, const Shape& shape);

  int round_bits() const { return round_bits_; }
  int bits() const { return round_bits_ + epoch_bits_; }
  // Of all instances together. None where there are too many to count.
  std::optional<uint64_t> rounds() const;
  // Whether the join adds a constant that changes every round.
  bool varies_at(int join) const { return varies_at_[join]; }

  // Different rounds get different constants.
  Constants of_round(const Problem& problem, uint64_t seed, uint64_t round) const;
  // All constants at random.
  Constants of_stream(const Problem& problem, uint64_t seed, uint64_t stream) const;

 private:
  class Bits;
  Constants assign(const Problem& problem, uint64_t instance, Bits epoch, Bits round) const;
  // The list where a constant that changes every round is added, and whether with a minus sign.
  std::pair<int, bool> landing(int list) const;

  const Plan& plan_;
  const Shape& shape_;
  std::vector<int> floor_;        // the lowest bit of a list that a round can change
  std::vector<int> round_start_;  // a join's constant changes every round from this bit on
  std::vector<bool> varies_at_;
  int round_bits_ = 0;
  int epoch_bits_ = 0;
};

// A round's constant must not move a part, so the parts of two kept lists use at most these bits.
constexpr int unvaried_key_bits(int key_bits) {
  return key_bits / 2;
}

}  // namespace wagner
