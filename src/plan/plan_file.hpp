// A whole plan as a [plan] table, for users to edit and for runs to resume from.
#pragma once

#include "plan/pins.hpp"

namespace wagner {

Json plan_table(const Plan& plan);

// Reads the lists of a table that has them. The rules of validate.hpp are not yet checked.
Plan read_plan(const Pins& pins);

}  // namespace wagner
