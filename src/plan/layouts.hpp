// Chooses how the lists of a tree are stored.
#pragma once

#include <optional>

#include "plan/cost.hpp"
#include "plan/pins.hpp"

namespace wagner {

struct PricedPlan {
  Plan plan;
  Cost cost;
};

// Whether the first is the better one to offer: it fits and is faster, or else misses by less.
bool is_better(const Cost& first, const Cost& second, const Site& site);

// The best layouts for the site. None if no pinned layout suits the tree; `flaw` then says why.
std::optional<PricedPlan> choose_layouts(Plan tree, const Shape& shape, const Site& site,
                                         const Pins& pins, Wanted wanted, std::string& flaw);

// Layouts that depend on the tree alone, for ranking trees.
void set_reference_layouts(Plan& tree, const Shape& shape);

}  // namespace wagner
