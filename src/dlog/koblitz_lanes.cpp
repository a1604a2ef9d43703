#include "dlog/koblitz_lanes.hpp"

#include "curves/invert_all.hpp"

namespace wagner::dlog {
namespace {

using curves::Polynomial;

class PortableKoblitzLanes final : public Lanes {
 public:
  PortableKoblitzLanes(const KoblitzWalk& walk, int criterion, size_t count)
      : walk_(walk),
        criterion_(criterion),
        x_(count),
        y_(count),
        runs_(count),
        rises_(count),
        inverses_(count) {}

  void put(size_t lane, const Point& point) override {
    move_to(lane, curves::to_polynomial(point.x), curves::to_polynomial(point.y));
  }

  Point get(size_t lane) const override {
    return {curves::to_integer(x_[lane]), curves::to_integer(y_[lane])};
  }

  void step(std::vector<size_t>& arrived) override {
    const curves::BinaryField& field = walk_.field();
    const Polynomial a = curves::to_polynomial(walk_.instance().curve.a());
    curves::invert_all<1>(field, runs_.data(), inverses_.data(), runs_.size());
    for (size_t lane = 0; lane < runs_.size(); ++lane) {
      const Polynomial slope = field.multiply(rises_[lane], inverses_[lane]);
      const Polynomial x = field.square(slope) ^ slope ^ runs_[lane] ^ a;
      const Polynomial y = field.multiply(slope, x ^ x_[lane]) ^ x ^ y_[lane];
      if (move_to(lane, x, y) <= criterion_) arrived.push_back(lane);
    }
  }

 private:
  // Returns the weight.
  int move_to(size_t lane, const Polynomial& x, const Polynomial& y) {
    const int weight = walk_.weight(x);
    x_[lane] = x;
    y_[lane] = y;
    runs_[lane] = x ^ walk_.basis().frobenius(x, KoblitzWalk::power_for(weight));
    rises_[lane] = y ^ walk_.basis().frobenius(y, KoblitzWalk::power_for(weight));
    return weight;
  }

  const KoblitzWalk& walk_;
  const int criterion_;
  std::vector<Polynomial> x_, y_, runs_, rises_, inverses_;
};

}  // namespace

std::unique_ptr<Lanes> portable_koblitz_lanes(const KoblitzWalk& walk, int criterion,
                                              size_t count) {
  return std::make_unique<PortableKoblitzLanes>(walk, criterion, count);
}

}  // namespace wagner::dlog
