// Configurations of kind "collision". Its source also registers the kind for verify and plan.
#pragma once

#include "collide/collision_plan.hpp"

namespace wagner::cli {

struct CollisionConfig {
  CollisionProblem problem;
  CollisionPlan plan;
};

// The method is that of `earlier` unless the configuration names one.
CollisionConfig read_collision_config(const Table& config, const CollisionPlan& earlier = {});

}  // namespace wagner::cli
