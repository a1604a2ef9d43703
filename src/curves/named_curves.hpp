// Certicom's challenge curves and secp112r1, each with its published pair of points.
#pragma once

#include <string>
#include <vector>

#include "curves/curve.hpp"

namespace wagner::curves {

struct NamedCurve {
  std::string name;
  Instance instance;
};

const std::vector<NamedCurve>& named_curves();

}  // namespace wagner::curves
