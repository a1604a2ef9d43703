// Cycles for a step of the whole walk on one core, beside the papers' on one SPE of the Cell.
#include <fmt/core.h>

#include <map>

#include "base/units.hpp"
#include "base/vector_target.hpp"
#include "curves/named_curves.hpp"
#include "cycles.hpp"
#include "dlog/forecast.hpp"

int main() {  // NOLINT(bugprone-exception-escape)
  using namespace wagner;
  const std::map<std::string, double> paper_cycles{{"secp112r1", 453}, {"ECC2K-130", 742}};
  fmt::print("{:10} {:>7} {:>9} {:>14}  {}\n", "curve", "cycles", "steps/s", "paper's/ours",
             "walk");
  for (const char* target : {"auto", "portable"}) {
    limit_vector_target(target);
    for (const auto& [name, instance] : curves::named_curves()) {
      const auto paper = paper_cycles.find(name);
      if (paper == paper_cycles.end() && name != "ECCp-109" && name != "ECC2K-108") continue;
      const auto walk = dlog::choose_walk(instance);
      double best_rate = 0;
      const double cycles = bench::cycles_per_operation(8, [&] {
        const double rate = dlog::measure_steps_per_second(*walk, walk->rules_near(0x1p25), 0.1);
        best_rate = std::max(best_rate, rate);
        return rate;
      });
      fmt::print("{:10} {:7.0f} {:>9} {:>14}  {}\n", name, cycles, format_count(best_rate),
                 paper == paper_cycles.end() ? "" : fmt::format("{:.2f}", paper->second / cycles),
                 walk->description());
    }
  }
}
