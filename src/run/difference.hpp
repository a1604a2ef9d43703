#pragma once

#include <optional>
#include <string>

#include "base/json.hpp"

namespace wagner {

// The first key under `name` where the two differ, as "plan.list_bits is 26 there, not 27".
std::optional<std::string> first_difference(const std::string& name, const Json& stored,
                                            const Json& wanted);

}  // namespace wagner
