// Counts the core's own cycles. The time-stamp counter ticks at another rate, and virtual machines
// hide the performance counters.
#pragma once

#include <algorithm>
#include <cstdint>

#include "base/stopwatch.hpp"
#include "curves/words.hpp"

namespace wagner::bench {

// Every addition waits for the one before it, and takes one cycle.
inline double cycles_per_second() {
  constexpr int rounds = 1 << 17, additions = 32;
  uint64_t sum = 0, term = 1;
  asm volatile("" : "+r"(term));
  const Stopwatch watch;
  for (int round = 0; round < rounds; ++round) {
    WAGNER_UNROLL for (int i = 0; i < additions; ++i) {
      sum += term;
      asm volatile("" : "+r"(sum));
    }
  }
  return rounds * additions / watch.seconds();
}

// `rate` measures operations a second. The best of several tries is the least disturbed, for the
// clock as for the work.
template <typename Rate>
double cycles_per_operation(int tries, const Rate& rate) {
  double clock = 0, best = 0;
  for (int i = 0; i < tries; ++i) {
    best = std::max(best, rate());
    for (int j = 0; j < 3; ++j) clock = std::max(clock, cycles_per_second());
  }
  return clock / best;
}

}  // namespace wagner::bench
