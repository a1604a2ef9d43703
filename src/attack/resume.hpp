// What a run directory keeps of an attack, and what a resume may not change.
#pragma once

#include "attack/attack.hpp"

namespace wagner {

// The tables of config.toml.
Json attack_config(const Run& run, const Problem& problem, const AttackRequest& request,
                   const Plan& plan);

Wanted wanted_of(const Run& run, const AttackRequest& request);

// Each refuses with the difference, and passes for a new run.
void require_same_attack(const Run& run, const Problem& problem, const AttackRequest& request);
void require_same_ranks(const Run& run);

}  // namespace wagner
