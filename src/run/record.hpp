// The content of run.h5, which docs/record.md describes. It grows with the logarithm of the number
// of rounds: early steps and rounds have a row each, and later ones share rows.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "run/step_record.hpp"

namespace wagner {

// The sum of `repeats` steps that built one list on one rank.
struct StepRow {
  uint64_t list = 0;  // in Record::list_names
  uint64_t rank = 0;
  uint64_t start = 0;  // of the run: 0, and one more for each resume
  uint64_t round = 0;  // of the first step
  uint64_t repeats = 1;
  double start_seconds = 0;
  double end_seconds = 0;
  double seconds = 0;
  double disk_wait_seconds = 0;
  double network_wait_seconds = 0;
  uint64_t entries_in = 0;
  uint64_t entries_out = 0;
  uint64_t bytes_read = 0;
  uint64_t bytes_written = 0;
  uint64_t bytes_sent = 0;
  uint64_t parts = 0;
  uint64_t smallest_part = 0;
  uint64_t largest_part = 0;

  // Leaves `list`, `rank` and `start` to the record.
  static StepRow of(const StepRecord& step);
};

// Where the run stood after a round.
struct RoundRow {
  uint64_t round = 0;
  double seconds = 0;
  double chance = 0;
  uint64_t solutions = 0;
};

struct Record {
  std::string command;
  std::string id;
  uint64_t seed = 0;
  std::string state = "running";
  // The record's clock runs through all starts, and counts work that a kill made void.
  double seconds = 0;
  std::string config;  // TOML
  // These three are JSON.
  std::string prediction = "null";
  std::string solutions = "null";
  std::string starts = "[]";
  std::vector<std::string> list_names;
  std::vector<StepRow> steps;
  std::vector<RoundRow> rounds;
};

// Adds steps to a record during one start of a run.
class StepFolder {
 public:
  StepFolder(Record& record, uint64_t start);
  // One row from each rank, in their order.
  void add(const std::string& list, std::span<const StepRow> rows);

 private:
  struct ListState {
    uint64_t number = 0;
    uint64_t builds = 0;
    std::optional<size_t> open_rows;  // where rank 0's latest row of this start lies
  };

  Record& record_;
  uint64_t start_;
  std::map<std::string, ListState> lists_;
};

// A round that is run again replaces its row and all later ones.
void add_round(Record& record, const RoundRow& row);

// An HDF5 file, followed by a checksum that HDF5 ignores.
std::string encode_record(const Record& record);
// Nothing if the file is damaged, or from a later release.
std::optional<Record> decode_record(std::string_view file);

}  // namespace wagner
