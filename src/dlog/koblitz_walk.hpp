// The walk R <- σ^j(R) + R on a Koblitz curve, where σ squares both coordinates.
//
// The weight of x in a normal basis is the same for all 2m points ±σ^i(R). It gives j, so the step
// maps classes to classes, and a point is distinguished when it is at most the criterion.
#pragma once

#include "curves/normal_basis.hpp"
#include "curves/word_ring.hpp"
#include "dlog/curve_walk.hpp"

namespace wagner::dlog {

class KoblitzWalk final : public CurveWalk {
 public:
  static constexpr int least_power = 3, power_count = 8;
  // All weights in the group have one parity.
  static int power_for(int weight) { return least_power + weight / 2 % power_count; }

  // The scalar by which σ multiplies, or nothing when the walk does not apply: the curve is not a
  // Koblitz curve, or the group's x lie in a subfield.
  static std::optional<Integer> frobenius_scalar(const Instance& instance);

  KoblitzWalk(Instance instance, Integer frobenius_scalar);

  const curves::BinaryField& field() const { return *instance().curve.field().binary(); }
  const curves::NormalBasis& basis() const { return basis_; }
  // What the vector kernels compute in. There is none if they cannot run.
  const std::optional<curves::WordRing>& ring() const { return ring_; }

  int weight(const curves::Polynomial& x) const { return basis_.coordinates(x).weight(); }
  Point frobenius(const Point& point, int times) const;

  std::string description() const override;
  std::unique_ptr<Lanes> lanes(int criterion, size_t count) const override;
  uint64_t hash(const Point& point) const override;
  double expected_steps() const override;
  TrailRules rules_near(double mean_steps) const override;

 private:
  std::string definition() const override { return "Frobenius walk 1"; }
  size_t most_lanes() const override { return 1024; }
  bool follow(const TrailRules& rules, Trail& trail) const override;
  std::optional<Integer> ratio(const Point& first, const Point& second) const override;

  // The share of the group's points that has each weight.
  std::vector<double> weight_shares() const;

  Integer frobenius_scalar_;
  curves::NormalBasis basis_;
  std::optional<curves::WordRing> ring_;
};

}  // namespace wagner::dlog
