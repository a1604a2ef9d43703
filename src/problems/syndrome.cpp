#include "problems/syndrome.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "problems/kinds.hpp"

namespace wagner {

SyndromeGoal SyndromeGoal::read(const Table& table, int rows) {
  if (table.has("goal") && table.choice("goal", {"collision", "preimage"}) == "preimage") {
    return {read_hex_key(table, "target", rows)};
  }
  if (table.has("target"))
    table.refuse_key("target", "needs goal = \"preimage\"; a collision has none");
  return {};
}

void SyndromeGoal::write(Json& table, int rows) const {
  table["goal"] = name();
  if (target) table["target"] = target->hex(rows);
}

int read_block_count(const Table& table, uint64_t columns) {
  const auto blocks = static_cast<uint64_t>(table.integer("w", 1, 1024));
  if (columns % blocks != 0 || columns / blocks < 2 || columns / blocks > uint64_t{1} << 28) {
    table.refuse_key(
        "w", fmt::format("must divide the {} columns into equal blocks of 2 to 2^28 "
                         "columns; {} or {} columns would do",
                         columns, std::clamp<uint64_t>(columns / blocks, 2, 1 << 27) * blocks,
                         std::clamp<uint64_t>(columns / blocks + 1, 3, 1 << 28) * blocks));
  }
  return static_cast<int>(blocks);
}

SyndromeProblem::SyndromeProblem(uint64_t columns, int blocks, int rows, const SyndromeGoal& goal)
    : block_size_(columns / blocks), rows_(rows), goal_(goal) {
  shape_.blocks.assign(blocks, {block_size_, goal.picks()});
  shape_.bits = rows;
  shape_.can_linearize = true;
  shape_.value_ns = 60;
}

Wide SyndromeProblem::syndrome(std::span<const uint64_t> input) const {
  Wide sum;
  for (const uint64_t position : input) sum = sum ^ column(position);
  return sum;
}

std::vector<std::vector<uint64_t>> SyndromeProblem::inputs_of(const Solution& solution) const {
  std::vector<uint64_t> positions = solution.positions;
  std::ranges::sort(positions);
  std::vector<std::vector<uint64_t>> inputs(goal_.picks());
  for (size_t at = 0; at < positions.size(); ++at)
    inputs[at % inputs.size()].push_back(positions[at]);
  return inputs;
}

Verdict SyndromeProblem::verify(const Solution& solution) const {
  const size_t blocks = shape_.blocks.size();
  std::vector<int> counts(blocks);
  for (const uint64_t position : solution.positions) {
    if (position / block_size_ >= blocks) {
      return Verdict::failed(fmt::format("position {} is out of range: the columns are 0 to {}",
                                         position, blocks * block_size_ - 1));
    }
    ++counts[position / block_size_];
  }
  for (size_t block = 0; block < blocks; ++block) {
    if (counts[block] == goal_.picks()) continue;
    return Verdict::failed(
        fmt::format("block {} (columns {} to {}) has {} position{}, and a {} has {} in each block",
                    block, block * block_size_, (block + 1) * block_size_ - 1, counts[block],
                    counts[block] == 1 ? "" : "s", goal_.name(), goal_.target ? "one" : "two"));
  }
  const auto inputs = inputs_of(solution);
  const Wide output = syndrome(inputs[0]);
  if (goal_.target) {
    if (output != *goal_.target) {
      return Verdict::failed(fmt::format("the columns sum to {}, not to the target {}",
                                         output.hex(rows_), goal_.target->hex(rows_)));
    }
    return Verdict::proved(fmt::format("a preimage of {} under {}", output.hex(rows_), subject()));
  }
  if (inputs[0] == inputs[1]) {
    return Verdict::failed("the two inputs are equal: every block names one column twice");
  }
  const Wide sum = output ^ syndrome(inputs[1]);
  if (!sum.is_zero()) {
    return Verdict::failed(
        fmt::format("the outputs differ: the columns have the nonzero sum {}", sum.hex(rows_)));
  }
  return Verdict::proved(fmt::format("a collision in {}: two different inputs both give {}",
                                     subject(), output.hex(rows_)));
}

std::optional<Solution> SyndromeProblem::solution_of(uint64_t /*instance*/,
                                                     std::span<const Pick> picks) const {
  Solution solution;
  for (const Pick& pick : picks) solution.positions.push_back(position_of(pick));
  std::ranges::sort(solution.positions);
  return solution;
}

Details SyndromeProblem::details(const Solution& solution) const {
  Details details;
  for (const uint64_t position : solution.positions)
    details.values.push_back(column(position).hex(rows_));
  details.fields.emplace_back("output", syndrome(inputs_of(solution)[0]).hex(rows_));
  return details;
}

}  // namespace wagner
