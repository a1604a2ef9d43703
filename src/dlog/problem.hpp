// The [problem] table of kind "ecdlp", and its verifier.
#pragma once

#include <string>
#include <vector>

#include "base/table.hpp"
#include "base/verdict.hpp"
#include "curves/curve.hpp"

namespace wagner::dlog {

struct Problem {
  Table table;       // for messages that name a key
  std::string name;  // of the curve, or empty
  curves::Instance instance;
  std::vector<curves::Integer> known_factors;  // of the order
};

// Refuses a field that is none, a singular curve, a point off it, and an order that does not take
// P to infinity. Whether Q is a multiple of P is left to PohligHellman.
Problem read_problem(const Table& table);

// A table that gives the same problem, however the first was spelled.
Json resolved_table(const Problem& problem);

// A string in decimal or hex, or a plain integer.
curves::Integer read_number(const Table& table, const std::string& key);

// Multiplies P in plain arithmetic. It uses no kernel.
Verdict verify_log(const Problem& problem, const curves::Integer& log);

}  // namespace wagner::dlog
