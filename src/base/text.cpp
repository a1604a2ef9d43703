#include "base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <numeric>

namespace wagner {
namespace {

size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    size_t diagonal = row[0]++;
    for (size_t column = 1; column < row.size(); ++column) {
      const size_t replaced = diagonal + (letter == to[column - 1] ? 0 : 1);
      diagonal = row[column];
      row[column] = std::min({replaced, row[column] + 1, row[column - 1] + 1});
    }
  }
  return row.back();
}

std::string utf16_to_utf8(std::string_view bytes, bool big_endian) {
  std::string text;
  const auto unit_at = [&](size_t at) {
    const uint32_t first = static_cast<uint8_t>(bytes[at]);
    const uint32_t second = static_cast<uint8_t>(bytes[at + 1]);
    return big_endian ? first << 8 | second : second << 8 | first;
  };
  for (size_t at = 0; at + 1 < bytes.size(); at += 2) {
    uint32_t code = unit_at(at);
    if ((code & 0xfc00) == 0xd800 && at + 3 < bytes.size()) {
      at += 2;
      code = 0x10000 + ((code & 0x3ff) << 10) + (unit_at(at) & 0x3ff);
    }
    const int trailing = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    const uint32_t lead = trailing == 0 ? 0 : 0xff80 >> trailing;
    text += static_cast<char>(lead | code >> (6 * trailing));
    for (int byte = trailing - 1; byte >= 0; --byte) {
      text += static_cast<char>(0x80 | (code >> (6 * byte) & 0x3f));
    }
  }
  return text;
}

}  // namespace

std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n\f\v";
  const size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string lower_case(std::string_view text) {
  std::string lowered(text);
  for (char& letter : lowered) letter = static_cast<char>(std::tolower(uint8_t(letter)));
  return lowered;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> fields;
  for (;;) {
    const size_t end = text.find(separator);
    fields.push_back(text.substr(0, end));
    if (end == std::string_view::npos) return fields;
    text.remove_prefix(end + 1);
  }
}

std::optional<uint64_t> parse_unsigned(std::string_view text) {
  uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

std::string to_hex(std::span<const uint8_t> bytes) {
  std::string text;
  for (const uint8_t byte : bytes) text += fmt::format("{:02x}", byte);
  return text;
}

int hex_digit(char digit) {
  if (digit >= '0' && digit <= '9') return digit - '0';
  const int letter = digit | 0x20;
  return letter >= 'a' && letter <= 'f' ? letter - 'a' + 10 : -1;
}

std::optional<std::vector<uint8_t>> from_hex(std::string_view text) {
  if (text.starts_with("0x") || text.starts_with("0X")) text.remove_prefix(2);
  if (text.size() % 2 != 0) return std::nullopt;
  std::vector<uint8_t> bytes;
  for (size_t at = 0; at < text.size(); at += 2) {
    const int high = hex_digit(text[at]);
    const int low = hex_digit(text[at + 1]);
    if (high < 0 || low < 0) return std::nullopt;
    bytes.push_back(static_cast<uint8_t>(high << 4 | low));
  }
  return bytes;
}

std::string normalize_encoding(std::string_view bytes) {
  std::string converted;
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) {
    converted = utf16_to_utf8(bytes, bytes[0] == '\xfe');
    bytes = converted;
  }
  std::string text;
  text.reserve(bytes.size());
  while (!bytes.empty()) {
    size_t used = 1;
    if (bytes.starts_with("\xef\xbb\xbf")) {
      used = 3;
    } else if (bytes[0] == '\r') {
      text += '\n';
      used = bytes.starts_with("\r\n") ? 2 : 1;
    } else {
      text += bytes[0];
    }
    bytes.remove_prefix(used);
  }
  return text;
}

std::string normalize_text(std::string_view bytes) {
  std::string text = normalize_encoding(bytes);
  size_t length = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const bool is_no_break_space = text[at] == '\xc2' && text[at + 1] == '\xa0';
    text[length++] = is_no_break_space ? ' ' : text[at];
    if (is_no_break_space) ++at;
  }
  text.resize(length);
  return text;
}

std::string nearest(std::string_view word, std::span<const std::string> known) {
  const std::string lowered = lower_case(word.substr(0, 100));
  const auto best = std::ranges::min_element(known, {}, [&](const std::string& candidate) {
    return edit_distance(lowered, lower_case(candidate));
  });
  return best == known.end() ? std::string() : *best;
}

std::string shell_quote(std::string_view text) {
  const auto is_plain = [](char letter) {
    return std::isalnum(uint8_t(letter)) != 0 ||
           std::string_view("_-+=.,/:@%").find(letter) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  std::string quoted = "'";
  for (const char letter : text) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

std::string excerpt(std::string_view text) {
  constexpr size_t limit = 40;
  std::string shown;
  for (const char letter : text.substr(0, limit)) {
    const auto byte = static_cast<uint8_t>(letter);
    shown += byte < 0x20 || byte >= 0x7f ? fmt::format("\\x{:02x}", byte) : std::string(1, letter);
  }
  return text.size() > limit ? shown + "..." : shown;
}

}  // namespace wagner
