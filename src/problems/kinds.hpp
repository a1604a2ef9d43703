// The kinds of problem that a configuration can name. docs/problems.md lists their keys.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/table.hpp"
#include "problems/problem.hpp"

namespace wagner {

enum class Purpose {
  price,  // only shape() and title() are called
  solve,  // values that repeat within a block may be left out
  solve_all,
  verify,
};

struct ReadOptions {
  Purpose purpose = Purpose::solve;
  // Hears what was skipped or assumed.
  std::function<void(const std::string&)> note = [](const std::string&) {};
};

struct StatedProblem {
  std::unique_ptr<Problem> problem;
  // The table with its defaults written out and its paths absolute.
  Table table;
};

const std::vector<std::string>& problem_kinds();
StatedProblem read_problem(const Table& table, const ReadOptions& options = {});

StatedProblem read_fsb(const Table& table, const ReadOptions& options);
StatedProblem read_matrix(const Table& table, const ReadOptions& options);
StatedProblem read_xor(const Table& table, const ReadOptions& options);
StatedProblem read_sum(const Table& table, const ReadOptions& options);
StatedProblem read_equihash(const Table& table, const ReadOptions& options);

// A hex number of at most `bits` bits.
Wide read_hex_key(const Table& table, const std::string& key, int bits);
// Any number of whole bytes in hex.
std::vector<uint8_t> read_bytes_key(const Table& table, const std::string& key);

}  // namespace wagner
