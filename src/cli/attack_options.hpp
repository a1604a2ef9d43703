// What `attack`, `plan` and `calibrate` read alike.
#pragma once

#include "attack/attack.hpp"
#include "cli/command.hpp"

namespace wagner::cli {

// --store and --capacity
void declare_store_options(Command& command, StoreChoice& store);
// --solutions
void declare_solutions_option(Command& command, std::optional<Wanted>& wanted);

// Refuses unknown tables. A run directory's config.toml passes, and stands for its plan.
void require_attack_tables(const Table& config);

}  // namespace wagner::cli
