// A table of rows sorted by a short key, for meeting many other rows under XOR. The rows of one key
// are a *run*, and a vector takes four of them at a time, so no pair is ever listed.
#pragma once

#include <functional>

#include "engine/batch.hpp"
#include "engine/memory.hpp"

namespace wagner {

// Rows here are columns: a key word, and then `words` words.
class RunTable {
 public:
  // Takes the number of sums, and returns false to stop.
  using Sink = std::function<bool(size_t)>;

  RunTable(MemoryBudget& budget, Rows rows, size_t count, size_t words, int key_bits);

  // The same rows, in the order of their keys.
  Rows rows() const { return rows_; }

  // Fills `sums` with each of `others` XOR each row whose key is that one's XOR `flip`.
  bool meet(Rows others, size_t count, uint64_t flip, Columns sums, const Sink& sink) const;

  struct Index {
    const uint32_t* starts;
    uint64_t mask;
  };

 private:
  Buffer columns_, starts_;
  Rows rows_;
  size_t words_;
  Index index_;
};

}  // namespace wagner
