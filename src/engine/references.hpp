// Follows references down the trails, from the root's matches to their picks.
#pragma once

#include "engine/ledger.hpp"

namespace wagner {

// Collective. Matches that reach one entry twice are left out. Throws CorruptList on all ranks.
std::vector<std::vector<Pick>> follow_references(const Context& context, const World& world,
                                                 Ledger& ledger,
                                                 const std::vector<OpenMatch>& matches);

}  // namespace wagner
