// Enumerates the entries of a leaf, clamping by precomputation.
//
// The last slot is the *inner* table, indexed by the bits to be clamped. Each choice of the other
// slots, the *outer* one, looks up just the inner choices that cancel it. Both are laid out with
// their positions in separate fields, so that one subtraction makes a whole entry.
#pragma once

#include "engine/column_kernels.hpp"
#include "engine/context.hpp"
#include "engine/matcher.hpp"
#include "engine/run_table.hpp"

namespace wagner {

// Shared by all threads.
class LeafSource {
 public:
  // A thread's own columns.
  struct Scratch {
    explicit Scratch(const LeafSource& source);
    Batch sums, terms, outer, entries, keys;
  };

  LeafSource(const Context& context, int leaf);

  // A stored leaf is made in this many tasks, whatever the ranks and threads.
  uint64_t tasks() const { return tasks_; }
  void run_task(uint64_t task, Scratch& scratch, const EntrySink& sink) const;

  // The entries of one part of a leaf that is made on demand.
  void make_part(uint64_t part, Scratch& scratch, const EntrySink& sink) const;

 private:
  // Some of the slots. Its rows have a key word and then the words that are subtracted.
  struct Factor {
    std::span<const Slot> slots;
    bool is_inner = false;
    size_t first_position_bit = 0;
    uint64_t size = 1;
    Packer packer;
  };

  Factor factor_of(std::span<const Slot> slots, bool is_inner, size_t first_position_bit) const;
  void fill(const Factor& factor, uint64_t first, size_t count, Scratch& scratch,
            Columns rows) const;
  void add_values(size_t block, std::span<const uint64_t> indices, bool subtract,
                  Scratch& scratch) const;
  Rows tabulate(const Factor& factor, Buffer& buffer, Scratch& scratch) const;
  bool meet_inner(Rows outer, size_t count, uint64_t part, Scratch& scratch,
                  const EntrySink& sink) const;
  bool emit(Columns sums, size_t count, Scratch& scratch, const EntrySink& sink) const;

  const Context& context_;
  const int leaf_;
  const Group group_;
  const bool is_on_demand_;
  const int key_bits_;      // clamped by the lookup
  const int dropped_bits_;  // of the key, which rows need not hold
  const int value_end_;
  const size_t value_words_;
  const size_t position_bit_;  // within a row
  const size_t row_words_;
  Factor outer_, inner_;
  Buffer outer_buffer_, inner_buffer_;
  Rows outer_rows_, inner_rows_;
  // One of these finds the inner choices of an outer one.
  Matcher matcher_;
  std::optional<RunTable> inner_runs_;
  std::optional<RunTable> outer_runs_;  // only for its order, in which both tables are read through
  Packer to_entry_, to_key_;
  std::optional<Task::Known> known_;
  uint64_t tasks_ = 1;
};

// How many tasks make a stored leaf, and which outer choices one of them takes.
uint64_t leaf_tasks(const List& leaf);
std::pair<uint64_t, uint64_t> share_of(uint64_t total, uint64_t shares, uint64_t share);

}  // namespace wagner
