// The position field of an entry: for each leaf below its list, each slot's choice in turn.
#pragma once

#include <array>

#include "engine/block_tables.hpp"
#include "engine/column_kernels.hpp"
#include "plan/geometry.hpp"

namespace wagner {

// The two indices of a pair slot's choice. Choice d n + i pairs i with the value d + 1 further
// round the range, and the last choice takes the first value twice.
inline std::array<uint64_t, 2> indices_of(const Slot& slot, uint64_t choice) {
  const uint64_t one = choice % slot.count;
  uint64_t other = one + 1 + choice / slot.count;
  if (other >= slot.count) other -= slot.count;
  if (choice + 1 == slot.size()) return {slot.first, slot.first};
  return {slot.first + one, slot.first + other};
}

// For a list that holds all positions.
class PositionFields {
 public:
  // The fields start at `first_bit` of a row.
  PositionFields(const Plan& plan, int list, size_t first_bit);

  void append_picks(Rows rows, size_t row, std::vector<Pick>& picks) const;

 private:
  friend class Recomputer;
  struct Field {
    Slot slot;
    size_t first_bit;
    int bits;
  };
  std::vector<Field> fields_;
};

// Works out a window of the values of packed rows from their positions, for XOR. Bits past the
// window's end are not defined.
class Recomputer {
 public:
  Recomputer(const PositionFields& fields, BlockTables& tables, const Wide& offset, int first_bit,
             int bits);

  size_t words() const { return windows_.size(); }
  void run(size_t word, Rows rows, size_t count, uint64_t* values) const;

 private:
  struct Window {
    uint64_t offset;
    bool is_narrow;
    std::vector<Lookup> singles;
    std::vector<std::pair<Lookup, Slot>> pairs;
  };
  std::vector<Window> windows_;
};

}  // namespace wagner
