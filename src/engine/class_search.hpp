// Finds the pairs of a class whose filter words differ in few bits of every byte, without testing
// each pair.
//
// The class is sorted on its *lead*, the first bits of the word, and only neighbouring leads meet.
// The words of one lead are cut into *tiles* of 256. For each of four more bytes a tile has a table
// that gives, for any value of that byte, the set of its words within reach. Four lookups and three
// ANDs so test one word against 256. Words that would leave a tile nearly empty are *extras*: they
// query tiles, and meet each other directly.
#pragma once

#include <functional>
#include <span>

#include "engine/batch.hpp"
#include "engine/memory.hpp"

namespace wagner {

// Words in the order of their lead.
struct SortedClass {
  const uint64_t* words = nullptr;
  const uint64_t* probes = nullptr;  // the four table offsets of each
  const uint32_t* rows = nullptr;    // where each came from
  std::vector<uint32_t> starts;
};

class ClassSearch {
 public:
  // Returns false to stop the search.
  using Sink = std::function<bool(Pair)>;

  ClassSearch(MemoryBudget& budget, int lead_bits, int max_weight);

  bool between(std::span<const uint64_t> left, std::span<const uint64_t> right, const Sink& sink);
  // Each pair of different words, once.
  bool within(std::span<const uint64_t> words, const Sink& sink);

 private:
  struct Side {
    explicit Side(MemoryBudget& budget) : words(budget), probes(budget), rows(budget) {}
    Buffer words, probes, rows;
    SortedClass sorted;
  };
  void sort(std::span<const uint64_t> words, Side& side) const;

  int lead_bits_;
  int max_weight_;
  std::vector<uint32_t> reach_;  // the differences of neighbouring leads
  Side left_, right_;
};

}  // namespace wagner
