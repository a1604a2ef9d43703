// From a problem's shape, a site and the user's pins to the plan with the least expected time.
#pragma once

#include "plan/layouts.hpp"

namespace wagner {

// If no plan fits the site, this is the one that comes nearest. Pins that no plan can meet are
// refused. `shape` is the problem's own.
PricedPlan choose_plan(const Shape& shape, const Site& site, const Pins& pins, Wanted wanted);

// Refuses a plan that does not fit, saying what is short and what would work.
void require_fit(const PricedPlan& priced, const Shape& shape, const Site& site, const Pins& pins,
                 Wanted wanted);

// log2 of the entries of the largest stored list, rounded.
int list_bits_of(const Plan& plan, const Shape& shape);

}  // namespace wagner
