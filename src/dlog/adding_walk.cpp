#include "dlog/adding_walk.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "curves/multiples.hpp"
#include "curves/prime_fields.hpp"
#include "dlog/adding_lanes.hpp"

namespace wagner::dlog {

AddingWalk::AddingWalk(Instance instance) : CurveWalk(std::move(instance)) {
  const auto& [curve, order, base, target] = this->instance();
  const int order_bits = curves::bit_length(order);
  scale_bits_ = curve.field().binary() ? 0 : curves::scale_bits(curve.field().size());
  // One step in twice the table's size enters a cycle, but a short search cannot repay a large one.
  table_bits_ = std::clamp(order_bits / 4 - 1, 8, most_table_bits);
  const curves::Multiples multiples(curve, base, order_bits);
  for (Random random(0); table_.size() < size_t{1} << table_bits_;) {
    table_logs_.emplace_back(1 + curves::random_below(random, order - 1));
    table_.push_back(multiples.times(table_logs_.back()));
  }
}

std::string AddingWalk::description() const {
  return fmt::format("a {}-adding walk with the negation map ({})", table_.size(),
                     adding_kernel(instance().curve.field()).name);
}

std::unique_ptr<Lanes> AddingWalk::lanes(int criterion, size_t count) const {
  return adding_kernel(instance().curve.field()).make(*this, criterion, count);
}

double AddingWalk::expected_steps() const {
  // A cycle wastes the wait for the next mark, and one more turn.
  const double waste = (mark_steps / 2.0 + 3) / (2.0 * static_cast<double>(table_.size()));
  return std::sqrt(std::numbers::pi * instance().order.get_d() / 4) * (1 + waste);
}

TrailRules AddingWalk::rules_near(double mean_steps) const {
  const double bits = std::round(std::log2(std::clamp(mean_steps, 1.0, longest_mean_steps())));
  return {static_cast<int>(bits), std::exp2(bits)};
}

uint64_t AddingWalk::lowest_limb(const Integer& element) const {
  if (scale_bits_ == 0) return curves::to_words(element)[0];
  return curves::to_words((element << scale_bits_) % instance().curve.field().size())[0];
}

bool AddingWalk::is_chosen(const Point& point) const {
  if (instance().curve.field().binary()) return point.y < (point.x ^ point.y);
  return lowest_limb(point.y) % 2 == 0;
}

Point AddingWalk::chosen(const Point& point) const {
  return is_chosen(point) ? point : instance().curve.negate(point);
}

Point AddingWalk::sum_with_entry(const Point& point) const {
  Point sum = instance().curve.add(point, table_[key(point) >> entry_shift()]);
  if (sum.infinite) return point;
  return sum;
}

std::optional<Point> AddingWalk::least_of_cycle(const Point& point) const {
  Point least = point, current = point;
  for (uint64_t step = 0; step < mark_steps; ++step) {
    current = next(current);
    if (current == point) return least;
    if (current.x < least.x) least = current;
  }
  return std::nullopt;
}

std::optional<Point> AddingWalk::escape(const Point& point) const {
  const std::optional<Point> least = least_of_cycle(point);
  if (!least) return std::nullopt;
  return chosen(instance().curve.add(*least, *least));
}

void AddingWalk::choose_sign(Trail& trail) const {
  if (is_chosen(trail.point)) return;
  trail = {instance().curve.negate(trail.point), -trail.of_base, -trail.of_target, trail.steps};
}

void AddingWalk::take_step(Trail& trail) const {
  Point sum = sum_with_entry(trail.point);
  if (sum != trail.point) trail.of_base += table_logs_[key(trail.point) >> entry_shift()];
  trail.point = std::move(sum);
  choose_sign(trail);
}

bool AddingWalk::follow(const TrailRules& rules, Trail& trail) const {
  const uint64_t mask = distinguishing_mask(rules.criterion);
  choose_sign(trail);
  for (uint64_t mark = 0; trail.steps < rules.max_steps();) {
    if (trail.steps++ % mark_steps == 0) mark = key(trail.point);
    take_step(trail);
    const uint64_t reached = key(trail.point);
    if ((reached & mask) == 0) return true;
    if (reached != mark) continue;
    if (const std::optional<Point> least = least_of_cycle(trail.point)) {
      while (trail.point != *least) take_step(trail);
      trail = {instance().curve.add(*least, *least), 2 * trail.of_base % instance().order,
               2 * trail.of_target % instance().order, trail.steps};
      choose_sign(trail);
      if ((key(trail.point) & mask) == 0) return true;
    }
  }
  return false;
}

std::optional<Integer> AddingWalk::ratio(const Point& first, const Point& second) const {
  if (first != second) return std::nullopt;
  return 1;
}

}  // namespace wagner::dlog
