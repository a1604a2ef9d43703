#pragma once

#include "comm/world.hpp"

namespace wagner {

// Every rank runs every test. Use EXPECT, since a rank that leaves early strands the others.
inline const World& all_ranks() {
  static const World world(World::Start::with_mpi);
  return world;
}

}  // namespace wagner
