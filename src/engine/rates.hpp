// Times the engine's own kernels on random entries, for the cost model.
#pragma once

#include "run/site.hpp"

namespace wagner {

// All threads work at once, as they do in a step. It takes about 200 MiB for each.
CoreRates measure_rates(int threads);

}  // namespace wagner
