// Small operations on text that users typed or will read.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace wagner {

std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);

// Decimal digits and nothing else.
std::optional<uint64_t> parse_unsigned(std::string_view text);

std::string to_hex(std::span<const uint8_t> bytes);
// An even number of digits in either case, with or without "0x".
std::optional<std::vector<uint8_t>> from_hex(std::string_view text);
// The value of a hex digit, or -1.
int hex_digit(char digit);

// UTF-8 with LF line ends, from UTF-8 or UTF-16 with any line ends, byte-order mark or
// no-break spaces.
std::string normalize_text(std::string_view bytes);
// The same, but no-break spaces stay.
std::string normalize_encoding(std::string_view bytes);

// The known word that `word` is most likely a misspelling of.
std::string nearest(std::string_view word, std::span<const std::string> known);

// One word for a POSIX shell, whatever `text` holds.
std::string shell_quote(std::string_view text);

// A short, printable form of input, for an error message.
std::string excerpt(std::string_view text);

}  // namespace wagner
