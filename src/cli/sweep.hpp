// `wagner plan --sweep`: the best plan for each value of one key.
#pragma once

#include "cli/attack_kinds.hpp"

namespace wagner::cli {

struct Sweep {
  struct Row {
    std::string value;
    std::optional<Table> figures;
    std::string reason;  // why there are none
  };

  std::string key;
  std::vector<Row> rows;
};

using PriceWith =
    std::function<PricedAttack(const Site&, const std::vector<std::string>& overrides)>;

// `request` is KEY=V1,V2,... or KEY=FIRST..LAST:STEP. A range of sizes doubles.
Sweep run_sweep(const std::string& request, const Site& site, const PriceWith& price);

std::string sweep_table(const Sweep& sweep);
std::string sweep_csv(const Sweep& sweep);
Json sweep_json(const Sweep& sweep);

}  // namespace wagner::cli
