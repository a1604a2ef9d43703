#pragma once

#include "comm/world.hpp"

namespace wagner {

// Collective, on two ranks or more. Each rank streams messages of this size to the rank half the
// world away, which is on another machine if there is one. Returns the slowest rank's bytes a
// second.
double measure_message_speed(const World& world, size_t message_bytes, double seconds);

}  // namespace wagner
