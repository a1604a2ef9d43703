#include "dlog/curve_walk.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace wagner::dlog {
namespace {

Point start_of(const Instance& instance, uint64_t seed) {
  return instance.curve.add(instance.base, instance.curve.multiply(seed, instance.target));
}

// Its seeds are consecutive, so that a new start costs one addition.
class CurveWalker final : public Walker {
 public:
  CurveWalker(const CurveWalk& walk, const TrailRules& rules, size_t count, uint64_t first_seed)
      : walk_(walk),
        max_steps_(rules.max_steps()),
        lanes_(walk.lanes(rules.criterion, count)),
        origins_(count),
        seed_(first_seed),
        start_(start_of(walk.instance(), first_seed)) {
    for (size_t lane = 0; lane < count; ++lane) restart(lane);
  }

  uint64_t advance(uint64_t steps_per_lane, std::vector<DistinguishedPoint>& ends) override {
    for (uint64_t step = 0; step < steps_per_lane; ++step) {
      arrived_.clear();
      lanes_->step(arrived_);
      ++clock_;
      for (const size_t lane : arrived_) {
        if (length(lane) <= max_steps_) {
          ends.push_back({origins_[lane].seed, walk_.hash(lanes_->get(lane)), length(lane)});
        }
        restart(lane);
      }
      if (clock_ % 256 == 0) restart_overdue();
    }
    return steps_per_lane * origins_.size();
  }

 private:
  struct Origin {
    uint64_t seed, clock;
  };

  uint64_t length(size_t lane) const { return clock_ - origins_[lane].clock; }

  void restart(size_t lane) {
    do {
      ++seed_;
      start_ = walk_.instance().curve.add(start_, walk_.instance().target);
    } while (start_.infinite);
    lanes_->put(lane, start_);
    origins_[lane] = {seed_, clock_};
  }

  void restart_overdue() {
    for (size_t lane = 0; lane < origins_.size(); ++lane) {
      if (length(lane) > max_steps_) restart(lane);
    }
  }

  const CurveWalk& walk_;
  const uint64_t max_steps_;
  const std::unique_ptr<Lanes> lanes_;
  std::vector<Origin> origins_;
  std::vector<size_t> arrived_;
  uint64_t clock_ = 0;
  uint64_t seed_;
  Point start_;  // of seed_
};

}  // namespace

uint64_t hash_words(const curves::Words& words) {
  uint64_t hash = 1;
  for (const uint64_t word : words) hash = mix(hash + word);
  return hash;
}

std::string CurveWalk::identity() const {
  using curves::hex_text;
  const auto& [curve, order, base, target] = instance_;
  return fmt::format("{} on {}, order {}, P = ({}, {}), Q = ({}, {})", definition(),
                     curve.equation(), hex_text(order), hex_text(base.x), hex_text(base.y),
                     hex_text(target.x), hex_text(target.y));
}

size_t CurveWalk::full_lanes() const {
  // More lanes share an inversion, but call for shorter trails and so for more starts.
  const double balanced = std::ceil(std::sqrt(expected_steps()) / 16 / 32) * 32;
  return static_cast<size_t>(std::min(balanced, static_cast<double>(most_lanes())));
}

double CurveWalk::longest_mean_steps() const {
  return std::clamp(expected_steps() / 16, 1.0, 0x1p48);
}

std::unique_ptr<Walker> CurveWalk::walker(const TrailRules& rules, size_t count,
                                          Random seeds) const {
  // The spare bit keeps the seeds from wrapping around.
  return std::make_unique<CurveWalker>(*this, rules, count, seeds.next() >> 1);
}

std::optional<Trail> CurveWalk::retrace(const TrailRules& rules, uint64_t seed) const {
  Trail trail{start_of(instance_, seed), 1, seed};
  if (trail.point.infinite || !follow(rules, trail)) return std::nullopt;
  return trail;
}

Resolution CurveWalk::resolve(const TrailRules& rules, uint64_t first_seed,
                              uint64_t second_seed) const {
  const std::optional<Trail> first = retrace(rules, first_seed);
  const std::optional<Trail> second = retrace(rules, second_seed);
  if (!first || !second) return {rules.max_steps()};
  Resolution resolution{first->steps + second->steps};
  const std::optional<Integer> scalar = ratio(first->point, second->point);
  if (!scalar) return resolution;
  const Integer& order = instance_.order;
  const Integer log = curves::residue(
      (*scalar * second->of_base - first->of_base) *
          curves::inverse_modulo(first->of_target - *scalar * second->of_target, order),
      order);
  if (instance_.curve.multiply(log, instance_.base) == instance_.target) {
    resolution.answer = log.get_str();
  }
  return resolution;
}

}  // namespace wagner::dlog
