// Headers include this declaration; sources that use JSON include <nlohmann/json.hpp>.
#pragma once

#include <nlohmann/json_fwd.hpp>

namespace wagner {

using Json = nlohmann::ordered_json;

}  // namespace wagner
