#include "run/stop.hpp"

#include <atomic>
#include <cmath>
#include <csignal>

#include "base/error.hpp"
#include "base/stopwatch.hpp"

namespace wagner {
namespace {

const Stopwatch process_age;
std::atomic<bool> signalled = false;
std::atomic<double> limit_seconds = INFINITY;

}  // namespace

void catch_stop_signals() {
  struct sigaction action{};
  action.sa_handler = [](int) { signalled = true; };
  action.sa_flags = SA_RESTART;
  for (const int number : {SIGTERM, SIGINT, SIGUSR1}) sigaction(number, &action, nullptr);
  // A file size limit must come back as an error of the write, like a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
}

void stop_after(double seconds) {
  limit_seconds = seconds;
}

void stop_in(double seconds) {
  stop_after(process_age.seconds() + seconds);
}

void request_stop() {
  signalled = true;
}

std::filesystem::path cancel_mark(const std::filesystem::path& directory) {
  return directory / "cancelled";
}

bool is_cancelled(const std::filesystem::path& directory) {
  std::error_code unreadable;
  return std::filesystem::exists(cancel_mark(directory), unreadable);
}

void refuse_if_cancelled(const std::filesystem::path& directory) {
  if (!is_cancelled(directory)) return;
  refuse("the run in {} was cancelled; to take that back, remove {}", directory.string(),
         cancel_mark(directory).string());
}

bool stop_requested() {
  return signalled.load(std::memory_order_relaxed) || process_age.seconds() > limit_seconds;
}

}  // namespace wagner
