// What all the pieces of one search read.
#pragma once

#include "engine/block_tables.hpp"
#include "engine/memory.hpp"
#include "engine/task.hpp"
#include "plan/geometry.hpp"

namespace wagner {

struct Context {
  const Task& task;
  const Plan& plan;
  const Shape& shape;
  const Geometry& geometry;
  BlockTables& tables;
  MemoryBudget& budget;

  const List& list(int index) const { return plan.lists[index]; }
  const ListConstants& constants(int index) const { return task.constants.lists[index]; }
  int working_end(int index) const { return wagner::working_end(plan, geometry, shape, index); }
};

// A batch of entries in their list's layout. A key starts at the list's first open bit.
using EntrySink = std::function<bool(Columns entries, const uint64_t* keys, size_t count)>;

}  // namespace wagner
