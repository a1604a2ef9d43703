// The plainest walk: a random function on a few bits, one step at a time.
#pragma once

#include <cmath>
#include <map>
#include <numbers>

#include "rho/walk.hpp"

namespace wagner::test {

class ToyWalk : public Walk {
 public:
  ToyWalk(int bits, uint64_t key) : bits_(bits), key_(key) {}

  uint64_t step(uint64_t point) const { return mix(point + mix(key_)) >> (64 - bits_); }

  std::string identity() const override { return "toy " + std::to_string(key_); }
  double expected_steps() const override {
    return std::sqrt(std::numbers::pi * std::exp2(bits_ - 1));
  }
  size_t full_lanes() const override { return 16; }

  TrailRules rules_near(double mean_steps) const override {
    const double zeros = std::round(std::log2(mean_steps));
    return {static_cast<int>(zeros), std::exp2(zeros)};
  }

  std::unique_ptr<Walker> walker(const TrailRules& rules, size_t lanes,
                                 Random seeds) const override {
    return std::make_unique<Trails>(*this, rules, lanes, seeds);
  }

  // The answer is two points with one image.
  Resolution resolve(const TrailRules& rules, uint64_t first, uint64_t second) const override {
    Resolution resolution;
    std::map<uint64_t, uint64_t> preimages;
    for (uint64_t point : {first, second}) {
      for (uint64_t length = 0; length < rules.max_steps(); ++length) {
        ++resolution.steps;
        const uint64_t other = preimages.emplace(step(point), point).first->second;
        if (other != point) {
          return {resolution.steps, std::to_string(other) + " " + std::to_string(point)};
        }
        point = step(point);
        if (is_end(rules, point)) break;
      }
    }
    return resolution;
  }

 private:
  static bool is_end(const TrailRules& rules, uint64_t point) {
    return point % (uint64_t{1} << rules.criterion) == 0;
  }

  struct Trails : Walker {
    Trails(const ToyWalk& toy, const TrailRules& given, size_t lanes, Random random)
        : walk(toy), rules(given), seeds(random), trails(lanes) {}

    uint64_t advance(uint64_t steps, std::vector<DistinguishedPoint>& ends) override {
      for (auto& [seed, point, length] : trails) {
        for (uint64_t i = 0; i < steps; ++i) {
          if (length == 0) point = seed = seeds.next();
          point = walk.step(point);
          ++length;
          if (is_end(rules, point)) ends.push_back({seed, mix(point + 1), length});
          if (is_end(rules, point) || length > rules.max_steps()) length = 0;
        }
      }
      return steps * trails.size();
    }

    const ToyWalk& walk;
    TrailRules rules;
    Random seeds;
    std::vector<DistinguishedPoint> trails;
  };

  int bits_;
  uint64_t key_;
};

}  // namespace wagner::test
