#include "dlog/koblitz_walk.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <tuple>

#include "curves/isa.hpp"
#include "curves/subgroup.hpp"
#include "dlog/koblitz_lanes.hpp"

namespace wagner::dlog {

using curves::Polynomial;
using curves::to_polynomial;

std::optional<Integer> KoblitzWalk::frobenius_scalar(const Instance& instance) {
  const auto& [curve, order, base, target] = instance;
  if (!curve.is_koblitz()) return std::nullopt;
  std::optional<Integer> scalar = curves::frobenius_scalar(curve, base, order);
  // No step may add a point to itself or to its negative, and a class must have all 2m points.
  const int powers = std::max(curve.field().binary()->degree(), least_power + power_count);
  for (int times = 1; scalar && times < powers; ++times) {
    if (curves::power_modulo(*scalar, 2 * times, order) == 1) return std::nullopt;
  }
  return scalar;
}

KoblitzWalk::KoblitzWalk(Instance instance, Integer frobenius_scalar)
    : CurveWalk(std::move(instance)),
      frobenius_scalar_(std::move(frobenius_scalar)),
      basis_(field()) {
  if (curves::may_use_carryless()) ring_ = curves::find_word_ring(field());
}

std::string KoblitzWalk::description() const {
  const char* carryless = curves::may_use_wide_carryless() ? "VPCLMULQDQ" : "PCLMULQDQ";
  return fmt::format("a walk on classes of {} points under Frobenius and negation ({})",
                     2 * field().degree(), ring_ ? carryless : "shift and XOR");
}

std::unique_ptr<Lanes> KoblitzWalk::lanes(int criterion, size_t count) const {
  if (!ring_) return portable_koblitz_lanes(*this, criterion, count);
  return carryless_koblitz_lanes(*this, criterion, count, curves::may_use_wide_carryless());
}

Point KoblitzWalk::frobenius(const Point& point, int times) const {
  return {curves::to_integer(basis_.frobenius(to_polynomial(point.x), times)),
          curves::to_integer(basis_.frobenius(to_polynomial(point.y), times))};
}

uint64_t KoblitzWalk::hash(const Point& point) const {
  Polynomial conjugate = basis_.coordinates(to_polynomial(point.x));
  Polynomial least = conjugate;
  for (int times = 1; times < field().degree(); ++times) {
    conjugate = basis_.rotate(conjugate, 1);
    if (std::tie(conjugate.high, conjugate.middle, conjugate.low) <
        std::tie(least.high, least.middle, least.low)) {
      least = conjugate;
    }
  }
  return hash_words(least.words());
}

std::vector<double> KoblitzWalk::weight_shares() const {
  // The parity is the trace of x, which is that of a in a group of odd order.
  const int degree = field().degree();
  const int parity = instance().curve.a() == 1 ? degree % 2 : 0;
  std::vector<double> shares;
  double binomial = std::exp2(1 - degree);
  for (int weight = 0; weight <= degree; ++weight) {
    shares.push_back(weight % 2 == parity ? binomial : 0);
    binomial *= static_cast<double>(degree - weight) / (weight + 1);
  }
  return shares;
}

double KoblitzWalk::expected_steps() const {
  // Two classes that take the same j cannot merge in that step.
  std::array<double, power_count> power_shares{};
  const std::vector<double> shares = weight_shares();
  for (size_t weight = 0; weight < shares.size(); ++weight) {
    power_shares[power_for(static_cast<int>(weight)) - least_power] += shares[weight];
  }
  double may_merge = 1;
  for (const double share : power_shares) may_merge -= share * share;
  const double classes = instance().order.get_d() / (2 * field().degree());
  return std::sqrt(std::numbers::pi * classes / 2 / may_merge);
}

TrailRules KoblitzWalk::rules_near(double mean_steps) const {
  const double wanted = std::clamp(mean_steps, 1.0, longest_mean_steps());
  const auto distance = [&](double mean) { return std::abs(std::log(mean / wanted)); };
  const std::vector<double> shares = weight_shares();
  TrailRules best{field().degree(), 1};
  double distinguished = 0;
  for (size_t weight = 1; weight < shares.size(); ++weight) {
    distinguished += shares[weight];
    if (shares[weight] > 0 && distance(1 / distinguished) < distance(best.mean_steps)) {
      best = {static_cast<int>(weight), std::max(1.0, 1 / distinguished)};
    }
  }
  return best;
}

bool KoblitzWalk::follow(const TrailRules& rules, Trail& trail) const {
  // A step multiplies the point by 1 + s^j, so it is enough to count each j.
  std::array<uint64_t, power_count> counts{};
  int current = weight(to_polynomial(trail.point.x));
  do {
    if (trail.steps++ == rules.max_steps()) return false;
    ++counts[power_for(current) - least_power];
    trail.point = instance().curve.add(trail.point, frobenius(trail.point, power_for(current)));
    current = weight(to_polynomial(trail.point.x));
  } while (current > rules.criterion);
  const Integer& order = instance().order;
  for (int i = 0; i < power_count; ++i) {
    const Integer step = 1 + curves::power_modulo(frobenius_scalar_, least_power + i, order);
    const Integer factor = curves::power_modulo(step, counts[i], order);
    trail.of_base = trail.of_base * factor % order;
    trail.of_target = trail.of_target * factor % order;
  }
  return true;
}

std::optional<Integer> KoblitzWalk::ratio(const Point& first, const Point& second) const {
  for (int times = 0; times < field().degree(); ++times) {
    const Point conjugate = frobenius(second, times);
    if (conjugate.x != first.x) continue;
    const Integer scalar = curves::power_modulo(frobenius_scalar_, times, instance().order);
    return conjugate.y == first.y ? scalar : Integer(-scalar);
  }
  return std::nullopt;
}

}  // namespace wagner::dlog
