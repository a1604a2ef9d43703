// Linear maps over GF(2), such as changes of basis.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "curves/polynomial.hpp"

namespace wagner::curves {

// Column i is the image of bit i.
using Columns = std::vector<Polynomial>;

// Of a square matrix, or nothing when it is singular.
std::optional<Columns> invert(Columns columns);

// Looks up one byte at a time. Bits past the last column are ignored.
class LinearMap {
 public:
  explicit LinearMap(const Columns& columns);

  Polynomial operator()(const Polynomial& value) const;

 private:
  std::vector<std::array<Polynomial, 256>> images_;
};

}  // namespace wagner::curves
