// Solves a problem of your own with wagner's planner and engine. docs/library.md has an example.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "problems/problem.hpp"

namespace wagner {

// Each member means what the option of `wagner attack` with that name does.
struct SolveOptions {
  std::optional<std::string> run_dir;
  std::optional<uint64_t> seed;
  std::optional<int> threads;
  std::optional<uint64_t> memory_bytes;
  std::vector<std::string> store;
  std::optional<uint64_t> capacity_bytes;
  std::optional<uint64_t> solutions = 1;  // none stands for all
  std::optional<double> time_limit_seconds;
  std::string plan;  // the keys of a [plan] table, in TOML
  bool quiet = false;
};

struct SolveResult {
  enum class Status { solved, exhausted, stopped };

  Status status = Status::stopped;
  std::vector<Solution> solutions;  // each accepted by the problem's verifier
  uint64_t rounds = 0;
  std::string run_dir;
  int rank = 0;  // all ranks get the same result
};

// Under mpiexec every rank calls this, with the same problem and options. The first call starts
// MPI, which ends with the program. Throws std::runtime_error with a message for the user.
SolveResult solve(const Problem& problem, const SolveOptions& options = {});

}  // namespace wagner
