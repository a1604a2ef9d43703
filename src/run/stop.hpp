// Requests to stop: SIGTERM, SIGINT, SIGUSR1 and the time limit.
#pragma once

namespace wagner {

// From now on these signals only set the flag, however often they come.
void catch_stop_signals();

// Counted from the start of the process.
void stop_after(double seconds);

// This rank's own view, cheap and safe in any thread. Ranks agree with World::any.
bool stop_requested();

}  // namespace wagner
