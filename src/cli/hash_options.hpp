#pragma once

#include <optional>

#include "cli/command.hpp"

namespace wagner::cli {

// --variant, which takes one of fsb_variants.
void declare_variant_option(Command& command, std::optional<int>& target);

}  // namespace wagner::cli
