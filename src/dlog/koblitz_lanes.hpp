// The kernels of the walk on Koblitz curves. All of them take the same steps.
#pragma once

#include "dlog/koblitz_walk.hpp"

namespace wagner::dlog {

std::unique_ptr<Lanes> portable_koblitz_lanes(const KoblitzWalk& walk, int criterion, size_t count);

// Needs the walk's ring, and may_use_wide_carryless() if `wide`.
std::unique_ptr<Lanes> carryless_koblitz_lanes(const KoblitzWalk& walk, int criterion, size_t count,
                                               bool wide);

}  // namespace wagner::dlog
