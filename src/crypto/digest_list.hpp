// Lines of digests and file names, as sha256sum writes and reads them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace wagner {

struct DigestLine {
  std::vector<uint8_t> digest;
  std::string name;
};

// `before + name + after`. A name with a backslash or a line end is escaped, and its line then
// starts with a backslash.
std::string line_with_name(std::string_view before, std::string_view name, std::string_view after);

std::string format_digest_line(const DigestLine& line);
// Takes a line without its end.
std::optional<DigestLine> parse_digest_line(std::string_view line);

}  // namespace wagner
