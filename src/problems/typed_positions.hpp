#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace wagner {

// Decimal numbers as pasted from a paper: between commas, semicolons, spaces, lines, brackets or
// quotes, with a final full stop, "and", comments after #, and a title before the first number.
std::vector<uint64_t> read_typed_positions(std::string_view text, const std::string& source);

}  // namespace wagner
