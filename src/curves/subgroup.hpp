// Facts about the group that a point generates.
#pragma once

#include "curves/curve.hpp"

namespace wagner::curves {

// Whether `candidate` is a multiple of `generator`, whose exact order is given.
bool generates(const Curve& curve, const Point& generator, const Integer& order,
               const Point& candidate);

// The scalar by which (x, y) -> (x^2, y^2) multiplies a point of odd prime order on a Koblitz
// curve. There is none in the rare case that the image lies outside the point's group.
std::optional<Integer> frobenius_scalar(const Curve& curve, const Point& point,
                                        const Integer& order);

}  // namespace wagner::curves
