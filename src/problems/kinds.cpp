#include "problems/kinds.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace wagner {

const std::vector<std::string>& problem_kinds() {
  static const std::vector<std::string> kinds{"fsb", "matrix", "xor", "sum", "equihash"};
  return kinds;
}

StatedProblem read_problem(const Table& table, const ReadOptions& options) {
  const std::string kind = table.choice("kind", problem_kinds());
  if (kind == "fsb") return read_fsb(table, options);
  if (kind == "matrix") return read_matrix(table, options);
  if (kind == "xor") return read_xor(table, options);
  if (kind == "sum") return read_sum(table, options);
  return read_equihash(table, options);
}

Wide read_hex_key(const Table& table, const std::string& key, int bits) {
  Wide value;
  const HexFault fault = parse_hex(trim(table.text(key)), bits, value.words.data());
  if (fault == HexFault::not_hex) table.refuse_key(key, "must be a hex number, such as \"1f\"");
  if (fault == HexFault::too_wide)
    table.refuse_key(key, fmt::format("has more than {} bits", bits));
  return value;
}

std::vector<uint8_t> read_bytes_key(const Table& table, const std::string& key) {
  std::string digits = table.text(key);
  std::erase_if(digits, [](char letter) { return letter == ' ' || letter == '\n'; });
  const auto bytes = from_hex(digits);
  if (!bytes) table.refuse_key(key, "must be bytes in hex: an even number of digits");
  return *bytes;
}

}  // namespace wagner
