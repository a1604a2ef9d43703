// What `wagner verify` and `wagner plan` do for each kind of problem. The file of the command
// that solves a kind registers it.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/table.hpp"
#include "base/verdict.hpp"

namespace wagner::cli {

// The machines that a search is priced for.
struct Cores {
  uint64_t count = 1;
  uint64_t memory_bytes = 0;  // all together
};

struct Priced {
  std::string text;
  Table figures;  // printed with --json
};

struct Kind {
  std::string name;
  // Checks every solution in a solutions.json against `problem`, which is the file's own unless
  // the user named another.
  std::function<Verdict(const Table& problem, const Table& document)> verify_document;
  // Checks an answer as a person typed it. May be empty.
  std::function<Verdict(const Table& problem, const std::string& text,
                        const std::string& file_name)>
      verify_typed;
  // Prices a search that is not a tree of lists, from its whole configuration. May be empty.
  std::function<Priced(const Table& config, const Cores& cores)> price;
};

struct KindRegistration {
  explicit KindRegistration(Kind kind);
};

// By the table's `kind`, refusing an unknown one.
const Kind& kind_of(const Table& problem);

}  // namespace wagner::cli
