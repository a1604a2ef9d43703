// What `wagner verify` and `wagner plan` do for each kind of problem. The file of the command
// that solves a kind registers it.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/table.hpp"
#include "base/verdict.hpp"
#include "run/site.hpp"

namespace wagner::cli {

struct Priced {
  std::string text;
  // Printed with --json. It has at least expected_runs, list_bytes, storage_bytes, memory_bytes
  // (for each node), expected_seconds, log2_operations and log2_memory, and for `submit`
  // checkpoint_seconds (the longest stretch between two checkpoints) and rebuild_seconds (the
  // work that is lost with the lists).
  Table figures;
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
  // Prices a run from its whole configuration.
  std::function<Priced(const Table& config, const Site& site)> price;
  // The command that solves this kind.
  std::string command = "attack";
};

struct KindRegistration {
  explicit KindRegistration(Kind kind);
};

// By the table's `kind`, refusing an unknown one.
const Kind& kind_of(const Table& problem);

}  // namespace wagner::cli
