// Floyd's and Brent's methods: two inputs with the same image, in constant memory.
//
// The walk x, f(x), f(f(x)), ... runs down a tail into a cycle. Each method first finds a multiple
// of the cycle's length, and then moves two walkers that far apart until they merge.
//
// A search is plain data, so a caller can store it between any two evaluations:
//
//   auto search = start_cycle_search(CycleMethod::brent, start);
//   while (!search.finished()) search.accept(f(search.next_input()));
#pragma once

#include <concepts>
#include <cstdint>
#include <limits>
#include <utility>

namespace wagner {

enum class CycleMethod { floyd, brent };

// The mean evaluations for a random function on N values, divided by sqrt(N). Floyd's walkers meet
// after 1.0308 sqrt(N) steps of three evaluations, Brent's after 1.9828 sqrt(N) steps of one (BIT
// 20, 1980). Tail and cycle have 0.6267 sqrt(N) steps each. Both methods walk the tail twice more,
// and Brent's the cycle once more.
constexpr double mean_evaluations_per_root(CycleMethod method) {
  constexpr double tail = 0.6267;
  return method == CycleMethod::floyd ? 3 * 1.0308 + 2 * tail : 1.9828 + 3 * tail;
}

// Checkpoints store these numbers.
enum class CyclePhase {
  detect = 0,
  separate = 1,        // Brent only: the hare goes one cycle ahead of the start
  merge = 2,           // both walk, one evaluation each in turn
  found = 3,           // the tortoise and the hare differ and have the same image
  start_on_cycle = 4,  // there is no tail and so no collision; try another start
};

template <std::regular State>
struct CycleSearch {
  CycleMethod method = CycleMethod::brent;
  CyclePhase phase = CyclePhase::detect;
  State start, tortoise, hare;
  State image;  // of the tortoise, while merging and once found
  uint64_t evaluations = 0;
  // Evaluations since the walkers last moved together (Floyd, and merging) or since the tortoise
  // last jumped to the hare (Brent). While separating, the evaluations left.
  uint64_t count = 0;
  uint64_t jump_after = 1;  // Brent only

  bool found() const { return phase == CyclePhase::found; }
  bool finished() const { return found() || phase == CyclePhase::start_on_cycle; }

  const State& next_input() const { return tortoise_moves() ? tortoise : hare; }

  // Takes the image of next_input().
  void accept(State output) {
    ++evaluations;
    if (phase == CyclePhase::merge) {
      merge(std::move(output));
    } else if (phase == CyclePhase::separate) {
      hare = std::move(output);
      if (--count == 0) begin_merge();
    } else if (method == CycleMethod::floyd) {
      detect_by_floyd(std::move(output));
    } else {
      detect_by_brent(std::move(output));
    }
  }

  // Returns finished().
  template <std::invocable<const State&> Step>
  bool advance(Step&& step, uint64_t most_evaluations = std::numeric_limits<uint64_t>::max()) {
    for (; most_evaluations > 0 && !finished(); --most_evaluations) accept(step(next_input()));
    return finished();
  }

 private:
  bool tortoise_moves() const {
    return count == 0 && (phase == CyclePhase::merge || method == CycleMethod::floyd);
  }

  void detect_by_floyd(State output) {
    (count == 0 ? tortoise : hare) = std::move(output);
    if (++count == 3) {
      count = 0;
      if (tortoise == hare) begin_merge();
    }
  }

  void detect_by_brent(State output) {
    hare = std::move(output);
    ++count;
    if (hare == tortoise) {
      hare = start;
      phase = CyclePhase::separate;
    } else if (count == jump_after) {
      tortoise = hare;
      jump_after *= 2;
      count = 0;
    }
  }

  void begin_merge() {
    tortoise = start;
    phase = tortoise == hare ? CyclePhase::start_on_cycle : CyclePhase::merge;
  }

  void merge(State output) {
    count ^= 1;
    if (count == 1) {
      image = std::move(output);
    } else if (output == image) {
      phase = CyclePhase::found;
    } else {
      tortoise = image;
      hare = std::move(output);
    }
  }
};

template <std::regular State>
CycleSearch<State> start_cycle_search(CycleMethod method, const State& start) {
  return {.method = method, .start = start, .tortoise = start, .hare = start, .image = start};
}

}  // namespace wagner
