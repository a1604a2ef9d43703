// `verify` and `plan` for the kinds that `attack` solves.
#pragma once

#include "base/error.hpp"
#include "cli/claims.hpp"
#include "plan/cost.hpp"

namespace wagner::cli {

struct PricedAttack {
  Priced priced;
  std::string saved_config;      // the problem and the whole plan, in TOML
  std::optional<Error> refusal;  // if the plan does not fit the site
};

PricedAttack price_attack(const Table& config, const Site& site, Wanted wanted);

}  // namespace wagner::cli
