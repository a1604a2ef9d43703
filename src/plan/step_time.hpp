// The time of one step, from the entries that it handles and the site's rates.
#pragma once

#include "plan/geometry.hpp"
#include "run/site.hpp"

namespace wagner {

// Figures of unrestricted attacks pass 2^1024, so they need the range of a long double.
using Amount = long double;

Amount power_of_two(double exponent);

enum class Resource { cpu, disk, network };

struct StepTime {
  Amount seconds = 0;
  Resource limit = Resource::cpu;
  Amount operations = 0;  // entries made or read, and pairs tested
  Amount disk_bytes = 0;  // read and written
  Amount network_bytes = 0;
};

// A plan on a site, with what is derived from the two once.
struct Setting {
  Setting(const Plan& its_plan, const Shape& its_shape, const Site& its_site);

  Amount bytes(int list) const { return entries[list] * geometry[list].entry_bytes(); }
  Amount trail_bytes(int list) const;
  bool is_stored(int list) const {
    return list != plan.root() && plan.lists[list].keep != Keep::on_demand;
  }
  bool is_on_disk(int list) const { return is_stored(list) && plan.lists[list].layout.on_disk; }
  // Calls `visit` once for each different child.
  template <typename Visit>
  void for_children(int list, Visit&& visit) const {
    const List& node = plan.lists[list];
    if (node.is_leaf()) return;
    visit(node.left);
    if (!node.joins_itself()) visit(node.right);
  }

  const Plan& plan;
  const Shape& shape;
  const Site& site;
  Geometry geometry;
  std::vector<Amount> entries;
};

// `workers` threads of each rank share the step. A repeated step finds its kept inputs sorted.
StepTime time_step(const Setting& setting, int list, int workers, bool is_repeat);

// More threads than this would spend longer meeting than working on the step.
double useful_threads(const Plan& plan, const Geometry& geometry, int list);

// The class search puts about this many entries in one tile, and tests a query against them all.
constexpr int tile_entries = 256;
// A class is split on this many bits of the filter's first group.
int lead_bits(double log2_class_entries, const Filter& filter);

}  // namespace wagner
