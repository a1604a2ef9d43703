// Regular syndrome decoding, which FSB and users' matrices share: one column from each block that
// sum to a target (a preimage), or two from each that sum to zero (a collision).
#pragma once

#include "base/table.hpp"
#include "problems/problem.hpp"

namespace wagner {

struct SyndromeGoal {
  std::optional<Wide> target;  // none for a collision

  static SyndromeGoal read(const Table& table, int rows);
  void write(Json& table, int rows) const;
  int picks() const { return target ? 1 : 2; }
  const char* name() const { return target ? "preimage" : "collision"; }
};

class SyndromeProblem : public Problem {
 public:
  const Shape& shape() const override { return shape_; }
  Verdict verify(const Solution& solution) const override;
  std::optional<Solution> solution_of(uint64_t instance,
                                      std::span<const Pick> picks) const override;
  Details details(const Solution& solution) const override;

 protected:
  SyndromeProblem(uint64_t columns, int blocks, int rows, const SyndromeGoal& goal);

  // As stated, with the first row in the top bit.
  virtual Wide column(uint64_t position) const = 0;
  // The output for one position from each block.
  virtual Wide syndrome(std::span<const uint64_t> input) const;
  virtual uint64_t position_of(const Pick& pick) const {
    return pick.block * block_size_ + pick.index;
  }
  // The function that a solution breaks.
  virtual std::string subject() const = 0;

  // One for a preimage and two for a collision.
  std::vector<std::vector<uint64_t>> inputs_of(const Solution& solution) const;

  Shape shape_;
  uint64_t block_size_;
  int rows_;
  SyndromeGoal goal_;
};

// Reads `w`, and refuses unless it divides the columns into blocks of two or more.
int read_block_count(const Table& table, uint64_t columns);

}  // namespace wagner
