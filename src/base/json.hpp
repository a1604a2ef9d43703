// Headers include this declaration; sources that use JSON include <nlohmann/json.hpp>.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

namespace wagner {

using Json = nlohmann::ordered_json;

// Indented, but with an array of plain values on one line.
std::string readable_json(const Json& value, int indent = 0);

}  // namespace wagner
