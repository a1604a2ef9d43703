#pragma once

#include <vector>

#include "curves/curve.hpp"

namespace wagner::curves {

// Multiplies one point by many scalars, with an addition for each byte of a scalar.
class Multiples {
 public:
  Multiples(const Curve& curve, Point base, int scalar_bits) : curve_(curve) {
    for (int bit = 0; bit < scalar_bits; bit += 8) {
      std::vector<Point>& row = rows_.emplace_back(1, Point::infinity());
      const size_t digits = size_t{1} << std::min(8, scalar_bits - bit);
      while (row.size() < digits) row.push_back(curve.add(row.back(), base));
      base = curve.add(row.back(), base);
    }
  }

  // For 0 <= scalar < 2^scalar_bits <= 2^256.
  Point times(const Integer& scalar) const {
    const Words words = to_words(scalar);
    Point sum = Point::infinity();
    for (size_t byte = 0; byte < rows_.size(); ++byte) {
      sum = curve_.add(sum, rows_[byte][words[byte / 8] >> (byte % 8 * 8) & 255]);
    }
    return sum;
  }

 private:
  Curve curve_;
  std::vector<std::vector<Point>> rows_;
};

}  // namespace wagner::curves
