// Predicts what a logarithm costs, from theory and from a rate that is measured on the spot.
#pragma once

#include <string>

#include "dlog/solve.hpp"
#include "run/site.hpp"

namespace wagner::dlog {

// Walks on this thread for about that long, with all lanes.
double measure_steps_per_second(const CurveWalk& walk, const TrailRules& rules, double seconds);

struct Forecast {
  std::string text;
  double steps = 0;
  double seconds = 0;
  double steps_per_core_second = 0;  // in the largest group
  double storage_bytes = 0;          // the files of points
  double table_bytes = 0;            // all nodes together, for the largest search
  double node_memory_bytes = 0;
};

// Takes every core of the site to be as fast as this one.
Forecast forecast(const Config& config, const Site& site);

}  // namespace wagner::dlog
