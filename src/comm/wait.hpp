#pragma once

#include <mpi.h>
#include <sched.h>
#include <unistd.h>

#include <cmath>

#include "base/stopwatch.hpp"

namespace wagner {

// MPI_Wait spins, which starves other ranks when they outnumber the cores.
inline bool wait_politely(MPI_Request& request, double limit_seconds = INFINITY) {
  const Stopwatch waited;
  for (;;) {
    int done = 0;
    MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    if (done != 0) return true;
    if (waited.seconds() > limit_seconds) return false;
    if (waited.seconds() > 0.05) usleep(100);
    sched_yield();
  }
}

}  // namespace wagner
