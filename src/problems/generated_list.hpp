// Lists that are computed from an index. docs/problems.md gives each generator's layout.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "problems/value_list.hpp"
#include "problems/wide.hpp"

namespace wagner {

struct Generator {
  std::string name;           // "aes", "sha256" or "blake2b"
  std::vector<uint8_t> seed;  // the key or the prefix
  int bits = 0;
  std::optional<Wide> modulus;
};

std::unique_ptr<ValueList> generated_list(const Generator& generator, uint32_t list, uint64_t size);

}  // namespace wagner
