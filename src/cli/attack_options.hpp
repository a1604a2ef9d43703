// What `attack`, `plan` and `calibrate` read alike.
#pragma once

#include "attack/attack.hpp"
#include "cli/command.hpp"

namespace wagner::cli {

// --store and --capacity
void declare_store_options(Command& command, StoreChoice& store);
// --solutions
void declare_solutions_option(Command& command, std::optional<Wanted>& wanted);

}  // namespace wagner::cli
