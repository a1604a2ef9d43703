#include "problems/wide.hpp"

#include <algorithm>
#include <bit>

#include "base/text.hpp"

namespace wagner {

uint64_t bit_window(std::span<const uint64_t> words, size_t first) {
  const auto word = [&](size_t index) { return index < words.size() ? words[index] : 0; };
  return word(first / 64) >> (first % 64) | word(first / 64 + 1) << 1 << (63 - first % 64);
}

Wide Wide::of(std::span<const uint64_t> low_words_first) {
  Wide value;
  std::ranges::copy(low_words_first, value.words.begin());
  return value;
}

Wide Wide::of_big_endian(std::span<const uint8_t> bytes) {
  Wide value;
  std::ranges::reverse_copy(bytes, reinterpret_cast<uint8_t*>(value.words.data()));
  return value;
}

uint64_t Wide::window(int first) const {
  return bit_window(words, first);
}

int Wide::bit_width() const {
  for (size_t word = size; word-- > 0;) {
    if (words[word] != 0) return static_cast<int>(64 * word + std::bit_width(words[word]));
  }
  return 0;
}

Wide Wide::low(int bits) const {
  Wide result;
  for (int word = 0; 64 * word < bits; ++word) {
    result.words[word] = words[word] & low_mask(bits - 64 * word);
  }
  return result;
}

std::string Wide::hex(int bits) const {
  std::string digits;
  for (int digit = (bits + 3) / 4; digit-- > 0;) {
    digits += "0123456789abcdef"[window(4 * digit) & 15];
  }
  return digits;
}

Wide Wide::operator^(const Wide& other) const {
  Wide result;
  for (size_t word = 0; word < size; ++word) result.words[word] = words[word] ^ other.words[word];
  return result;
}

Wide Wide::operator+(const Wide& other) const {
  Wide result;
  __uint128_t sum = 0;
  for (size_t word = 0; word < size; ++word) {
    sum = (sum >> 64) + words[word] + other.words[word];
    result.words[word] = static_cast<uint64_t>(sum);
  }
  return result;
}

Wide Wide::operator-(const Wide& other) const {
  Wide complement;
  for (size_t word = 0; word < size; ++word) complement.words[word] = ~other.words[word];
  return *this + complement + of(1);
}

Wide Wide::operator<<(int bits) const {
  Wide result;
  const size_t skipped = bits / 64;
  for (size_t word = skipped; word < size; ++word) {
    result.words[word] =
        word == skipped ? words[0] << (bits % 64) : window(static_cast<int>(64 * word) - bits);
  }
  return result;
}

Wide Wide::operator>>(int bits) const {
  Wide result;
  for (size_t word = 0; word < size; ++word)
    result.words[word] = bit_window(words, 64 * word + bits);
  return result;
}

bool Wide::operator<(const Wide& other) const {
  return std::lexicographical_compare(words.rbegin(), words.rend(), other.words.rbegin(),
                                      other.words.rend());
}

HexFault parse_hex(std::string_view text, int bits, uint64_t* words) {
  static const auto digits = [] {
    std::array<int, 256> table{};
    for (int letter = 0; letter < 256; ++letter)
      table[letter] = hex_digit(static_cast<char>(letter));
    return table;
  }();
  if (text.starts_with("0x") || text.starts_with("0X")) text.remove_prefix(2);
  if (text.empty()) return HexFault::not_hex;
  std::fill_n(words, words_for(bits), 0);
  HexFault fault = HexFault::none;
  for (size_t place = 0; place < text.size(); ++place) {
    const int digit = digits[static_cast<uint8_t>(text[text.size() - 1 - place])];
    if (digit < 0) return HexFault::not_hex;
    const int64_t room = bits - static_cast<int64_t>(4 * place);
    if (room < 4 && digit >> std::max<int64_t>(room, 0) != 0) fault = HexFault::too_wide;
    if (room > 0) words[place / 16] |= static_cast<uint64_t>(digit) << (place % 16 * 4);
  }
  return fault;
}

}  // namespace wagner
