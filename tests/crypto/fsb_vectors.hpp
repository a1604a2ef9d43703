#pragma once

#include <fstream>
#include <nlohmann/json.hpp>

#include "support/vectors.hpp"

namespace wagner::test {

inline nlohmann::json fsb_vectors() {
  return nlohmann::json::parse(std::ifstream(vector_file("fsb.json")));
}

}  // namespace wagner::test
