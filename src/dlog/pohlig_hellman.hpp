// Splits a logarithm into digits, each of which is a logarithm in a group of prime order.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "curves/factor.hpp"
#include "dlog/curve_walk.hpp"
#include "dlog/problem.hpp"

namespace wagner::dlog {

// The best walk for an instance that needs_walk().
std::unique_ptr<CurveWalk> choose_walk(const Instance& instance);

// Smaller groups are solved at once, by baby steps and giant steps.
inline bool needs_walk(const Integer& prime) {
  return prime > 1 << 16;
}

class PohligHellman {
 public:
  // Finds one digit, or returns nothing to give up. `name` tells the searches of a problem apart.
  using Search = std::function<std::optional<Integer>(const Instance&, const std::string& name)>;

  // Refuses an order that it cannot factor, and a target outside the group of the base.
  explicit PohligHellman(const Problem& problem);

  // The exact order of the base, and its factors.
  const Integer& order() const { return instance_.order; }
  const std::vector<curves::PrimePower>& powers() const { return powers_; }
  // At most: a digit that is zero needs none.
  int search_count() const;

  // A point of this prime order.
  Point generator(const Integer& prime) const;

  // The least logarithm, or nothing if a search gave up.
  std::optional<Integer> solve(const Search& search) const;

 private:
  std::optional<Integer> solve_modulo(const curves::PrimePower& power, const Search& search) const;

  Instance instance_;
  std::vector<curves::PrimePower> powers_;
};

}  // namespace wagner::dlog
