// Requests to stop: SIGTERM, SIGINT, SIGUSR1, the time limit and `wagner cancel`.
#pragma once

#include <filesystem>

namespace wagner {

// From now on these signals only set the flag, however often they come.
void catch_stop_signals();

// Counted from the start of the process.
void stop_after(double seconds);
// Counted from now.
void stop_in(double seconds);

void request_stop();

// `wagner cancel` leaves this file in a run directory.
std::filesystem::path cancel_mark(const std::filesystem::path& directory);
bool is_cancelled(const std::filesystem::path& directory);
void refuse_if_cancelled(const std::filesystem::path& directory);

// This rank's own view, cheap and safe in any thread. Ranks agree with World::any.
bool stop_requested();

}  // namespace wagner
