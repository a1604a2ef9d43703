#include "run/record.hpp"

#include <algorithm>
#include <bit>

namespace wagner {
namespace {

// Counts share a row when they agree on their leading `bits` bits, so the first 2^bits have their
// own, and each doubling after that adds 2^(bits - 1) rows.
bool share_a_row(uint64_t earlier, uint64_t later, int bits) {
  const int dropped = std::max(0, static_cast<int>(std::bit_width(later)) - bits);
  return earlier >> dropped == later >> dropped;
}

// Many ranks get fewer rows each.
int step_detail_bits(size_t ranks) {
  return std::clamp(9 - static_cast<int>(std::bit_width(ranks)), 2, 7);
}

void absorb(StepRow& sum, const StepRow& step) {
  sum.repeats += step.repeats;
  sum.end_seconds = step.end_seconds;
  sum.seconds += step.seconds;
  sum.disk_wait_seconds += step.disk_wait_seconds;
  sum.network_wait_seconds += step.network_wait_seconds;
  sum.entries_in += step.entries_in;
  sum.entries_out += step.entries_out;
  sum.bytes_read += step.bytes_read;
  sum.bytes_written += step.bytes_written;
  sum.bytes_sent += step.bytes_sent;
  sum.parts += step.parts;
  sum.smallest_part = std::min(sum.smallest_part, step.smallest_part);
  sum.largest_part = std::max(sum.largest_part, step.largest_part);
}

}  // namespace

StepRow StepRow::of(const StepRecord& step) {
  return {.round = step.round,
          .start_seconds = step.start_seconds,
          .end_seconds = step.start_seconds + step.seconds,
          .seconds = step.seconds,
          .disk_wait_seconds = step.disk_wait_seconds,
          .network_wait_seconds = step.network_wait_seconds,
          .entries_in = step.entries_in,
          .entries_out = step.entries_out,
          .bytes_read = step.bytes_read,
          .bytes_written = step.bytes_written,
          .bytes_sent = step.bytes_sent,
          .parts = step.parts,
          .smallest_part = step.smallest_part,
          .largest_part = step.largest_part};
}

StepFolder::StepFolder(Record& record, uint64_t start) : record_(record), start_(start) {
  for (const auto& name : record.list_names) lists_.emplace(name, ListState{lists_.size()});
  for (const StepRow& row : record.steps) {
    if (row.rank == 0) lists_.at(record.list_names.at(row.list)).builds += row.repeats;
  }
}

void StepFolder::add(const std::string& list, std::span<const StepRow> rows) {
  const auto [found, is_new] = lists_.try_emplace(list, ListState{lists_.size()});
  if (is_new) record_.list_names.push_back(list);
  ListState& state = found->second;
  const uint64_t build = state.builds++;
  if (state.open_rows && share_a_row(build - 1, build, step_detail_bits(rows.size()))) {
    for (size_t rank = 0; rank < rows.size(); ++rank) {
      absorb(record_.steps[*state.open_rows + rank], rows[rank]);
    }
    return;
  }
  state.open_rows = record_.steps.size();
  for (size_t rank = 0; rank < rows.size(); ++rank) {
    StepRow& row = record_.steps.emplace_back(rows[rank]);
    row.list = state.number;
    row.rank = rank;
    row.start = start_;
  }
}

void add_round(Record& record, const RoundRow& row) {
  constexpr int round_detail_bits = 8;
  auto& rounds = record.rounds;
  while (!rounds.empty() && (rounds.back().round >= row.round ||
                             share_a_row(rounds.back().round, row.round, round_detail_bits))) {
    rounds.pop_back();
  }
  rounds.push_back(row);
}

}  // namespace wagner
