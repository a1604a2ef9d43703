// The values of a problem's small blocks, worked out once.
#pragma once

#include <map>
#include <mutex>

#include "engine/batch.hpp"
#include "problems/problem.hpp"

namespace wagner {

// Safe in any thread. What it returns stays for as long as it does.
class BlockTables {
 public:
  BlockTables(const Problem& problem, uint64_t instance) : problem_(problem), instance_(instance) {}

  uint64_t instance() const { return instance_; }
  bool has_table(size_t block) const;
  // The 64 bits from `first_bit` on of each of the block's values.
  const uint64_t* window(size_t block, int first_bit);
  // The first 32 of them, for a table of half the size.
  const uint32_t* narrow_window(size_t block, int first_bit);

  // The first `words` words of a batch of values, straight from the problem.
  void compute(size_t block, std::span<const uint64_t> indices, size_t words, Columns out) const;

 private:
  const Problem& problem_;
  uint64_t instance_;
  std::mutex mutex_;
  std::map<size_t, std::vector<uint64_t>> values_;
  std::map<std::pair<size_t, int>, std::vector<uint64_t>> windows_;
  std::map<std::pair<size_t, int>, std::vector<uint32_t>> narrow_windows_;
};

}  // namespace wagner
