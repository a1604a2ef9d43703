// A priced plan, for people and for programs.
#pragma once

#include <string>

#include "base/json.hpp"
#include "plan/layouts.hpp"

namespace wagner {

// `shape` is the problem's own in all of these.

// The object of `wagner plan --json`.
Json plan_figures(const PricedPlan& priced, const Shape& shape, const Site& site);

// A few lines: the method, the sizes and the expected time.
std::string plan_summary(const PricedPlan& priced, const Shape& shape);

// The tree, the steps and the totals.
std::string plan_report(const PricedPlan& priced, const Shape& shape, const Site& site);

// Says so, with the odds, when the plan is likely to end without a solution. Empty otherwise.
std::string odds_warning(const PricedPlan& priced, const Shape& shape);

}  // namespace wagner
