#include "crypto/digest_list.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace wagner {
namespace {

constexpr std::string_view escaped_signs = "\\\n\r";
constexpr std::string_view escape_letters = "\\nr";

std::optional<std::string> unescape_name(std::string_view text) {
  std::string name;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '\\') {
      name += text[at];
      continue;
    }
    const size_t escape = ++at < text.size() ? escape_letters.find(text[at]) : std::string::npos;
    if (escape == std::string::npos) return std::nullopt;
    name += escaped_signs[escape];
  }
  return name;
}

}  // namespace

std::string line_with_name(std::string_view before, std::string_view name, std::string_view after) {
  std::string shown;
  for (const char sign : name) {
    const size_t escape = escaped_signs.find(sign);
    if (escape != std::string::npos) shown += '\\';
    shown += escape == std::string::npos ? sign : escape_letters[escape];
  }
  return fmt::format("{}{}{}{}", shown == name ? "" : "\\", before, shown, after);
}

std::string format_digest_line(const DigestLine& line) {
  return line_with_name(to_hex(line.digest) + "  ", line.name, "");
}

std::optional<DigestLine> parse_digest_line(std::string_view line) {
  line.remove_prefix(std::min(line.size(), line.find_first_not_of(" \t")));
  const bool is_escaped = line.starts_with('\\');
  if (is_escaped) line.remove_prefix(1);
  const size_t gap = line.find_first_of(" \t");
  if (gap == std::string::npos) return std::nullopt;
  const auto digest = from_hex(line.substr(0, gap));
  line.remove_prefix(gap + 1);
  // The mark of text or binary mode, which mean the same on Linux.
  if (line.starts_with(' ') || line.starts_with('*')) line.remove_prefix(1);
  const auto name = is_escaped ? unescape_name(line) : std::string(line);
  if (!digest || digest->empty() || !name || name->empty() || name->find('\0') != name->npos) {
    return std::nullopt;
  }
  return DigestLine{*digest, *name};
}

}  // namespace wagner
