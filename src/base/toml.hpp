// TOML files, to and from tables.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/table.hpp"

namespace wagner {

// Each override is "table.key=value", as given with --set. Quotes around text are optional.
Table read_toml(const std::filesystem::path& path, const std::vector<std::string>& overrides = {});
Table parse_toml(const std::string& text, Origin origin,
                 const std::vector<std::string>& overrides = {});

// Keeps the order of the keys, and leaves out nulls. An integer from 2^63 on becomes text.
std::string to_toml(const Json& table);

}  // namespace wagner
