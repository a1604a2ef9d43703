// Teske's adding walk with the negation map: R <- |R + T[key(R)]|, where T is a table of multiples
// of the base and |R| is the chosen one of ±R. It serves any curve.
//
// Negation makes short, fruitless cycles. A trail leaves one by doubling the cycle's least point.
// That does not depend on when the cycle is noticed, so trails that have merged stay together.
#pragma once

#include "dlog/curve_walk.hpp"

namespace wagner::dlog {

class AddingWalk final : public CurveWalk {
 public:
  // A trail remembers its key once in so many steps, and notices cycles up to this length.
  static constexpr uint64_t mark_steps = 16;

  explicit AddingWalk(Instance instance);

  // From the lowest limb of x as the kernels hold it. The top bits pick the table's entry, and the
  // criterion is the number of bits below those that are zero in a distinguished point.
  static uint64_t key_of_limb(uint64_t limb) { return limb * 0x9e3779b97f4a7c15; }
  static uint64_t distinguishing_mask(int criterion) {
    return ((uint64_t{1} << criterion) - 1) << (64 - most_table_bits - criterion);
  }
  uint64_t key(const Point& point) const { return key_of_limb(lowest_limb(point.x)); }
  int entry_shift() const { return 64 - table_bits_; }
  const std::vector<Point>& table() const { return table_; }

  Point chosen(const Point& point) const;
  // These take and give chosen points.
  Point next(const Point& point) const { return chosen(sum_with_entry(point)); }
  // Where a trail goes from the cycle through this point, or nothing if there is no short one.
  std::optional<Point> escape(const Point& point) const;

  std::string description() const override;
  std::unique_ptr<Lanes> lanes(int criterion, size_t count) const override;
  uint64_t hash(const Point& point) const override { return hash_words(curves::to_words(point.x)); }
  double expected_steps() const override;
  TrailRules rules_near(double mean_steps) const override;

 private:
  static constexpr int most_table_bits = 12;

  std::string definition() const override { return "adding walk 1"; }
  size_t most_lanes() const override { return 512; }
  bool follow(const TrailRules& rules, Trail& trail) const override;
  std::optional<Integer> ratio(const Point& first, const Point& second) const override;

  uint64_t lowest_limb(const Integer& element) const;
  bool is_chosen(const Point& point) const;
  // The point itself where the sum is infinite, which makes a cycle of one.
  Point sum_with_entry(const Point& point) const;
  std::optional<Point> least_of_cycle(const Point& point) const;
  void choose_sign(Trail& trail) const;
  void take_step(Trail& trail) const;

  int scale_bits_;
  int table_bits_;
  std::vector<Point> table_;
  std::vector<Integer> table_logs_;
};

}  // namespace wagner::dlog
