#include "run/progress.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <nlohmann/json.hpp>

#include "base/files.hpp"
#include "base/json.hpp"
#include "base/units.hpp"
#include "comm/world.hpp"

namespace wagner {
namespace {

constexpr int status_version = 1;

std::string describe(const ProgressState& state) {
  const bool is_large = state.rate >= 1e6;
  return fmt::format("{} {:.0f}%, {:.1f} {}{}/s, chance so far {:.0f}%, about {} left", state.step,
                     100 * state.step_fraction, state.rate / (is_large ? 1e6 : 1),
                     is_large ? "M " : "", state.rate_unit, 100 * state.chance,
                     format_seconds(state.seconds_left));
}

size_t terminal_columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

Progress::Progress(bool is_leader, bool quiet)
    : is_leader_(is_leader),
      speaks_(is_leader && !quiet),
      is_terminal_(isatty(STDERR_FILENO) != 0) {}

Progress::~Progress() {
  clear_bar();
}

void Progress::write_status_to(const std::filesystem::path& directory) {
  const std::lock_guard lock(mutex_);
  if (is_leader_) status_path_ = directory / "status.json";
  write_status("running");
}

void Progress::say(const std::string& line) {
  const std::lock_guard lock(mutex_);
  if (!speaks_) return;
  clear_bar();
  std::fprintf(stderr, "%s\n", line.c_str());
}

void Progress::warn(const std::string& line) {
  const std::lock_guard lock(mutex_);
  clear_bar();
  std::fprintf(stderr, "warning: %s\n", line.c_str());
}

void Progress::update(const ProgressState& state) {
  if (!is_leader_) return;
  const std::lock_guard lock(mutex_);
  const bool is_first = state_.step.empty();
  state_ = state;
  if (is_first || since_status_.seconds() > 1) write_status("running");
  if (!speaks_) return;
  if (is_terminal_) {
    if (since_shown_.seconds() > 0.1) draw_bar();
    return;
  }
  // A log gets a line a second at first, and one in ten minutes after hours.
  const double pause = std::clamp(age_.seconds() / 20, 1.0, 600.0);
  if (since_shown_.seconds() < (state.step == logged_step_ ? 2 * pause : pause)) return;
  std::fprintf(stderr, "[%8s] %s\n", format_seconds(state.seconds).c_str(),
               describe(state).c_str());
  logged_step_ = state.step;
  since_shown_.restart();
}

void Progress::show_life() {
  const std::lock_guard lock(mutex_);
  if (since_status_.seconds() > 10) write_status("running");
}

void Progress::end(const std::string& outcome, double seconds) {
  const std::lock_guard lock(mutex_);
  clear_bar();
  state_.seconds = seconds;
  write_status(outcome);
}

void Progress::clear_bar() {
  if (bar_is_shown_) std::fputs("\r\033[K", stderr);
  bar_is_shown_ = false;
}

void Progress::draw_bar() {
  constexpr size_t cells = 10;
  const auto filled = static_cast<size_t>(std::clamp(state_.step_fraction, 0.0, 1.0) * cells);
  const std::string line =
      fmt::format("[{:<{}}] {}", std::string(filled, '#'), cells, describe(state_));
  std::fprintf(stderr, "\r%s\033[K", line.substr(0, terminal_columns() - 1).c_str());
  bar_is_shown_ = true;
  since_shown_.restart();
}

void Progress::write_status(const std::string& outcome) {
  since_status_.restart();
  if (status_path_.empty()) return;
  try {
    const Json status{{"version", status_version},
                      {"state", outcome},
                      {"step", state_.step},
                      {"step_fraction", state_.step_fraction},
                      {"rate", state_.rate},
                      {"rate_unit", state_.rate_unit},
                      {"rounds_done", state_.rounds_done},
                      {"chance", state_.chance},
                      {"seconds_left", state_.seconds_left},
                      {"seconds", state_.seconds},
                      {"host", World().host()},
                      {"updated", std::time(nullptr)}};
    replace_file(status_path_, status.dump(2) + "\n", Durability::process_crash);
  } catch (const std::exception&) {
    // The status is advice. A full disk is reported by the next checkpoint.
    return;
  }
}

}  // namespace wagner
