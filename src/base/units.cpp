#include "base/units.hpp"

#include <fmt/core.h>

#include <array>
#include <charconv>
#include <cmath>

#include "base/text.hpp"

namespace wagner {
namespace {

// Removes a leading non-negative number from `text`.
std::optional<double> take_number(std::string_view& text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || !std::isfinite(number) || number < 0) return std::nullopt;
  text = trim(text.substr(end - text.data()));
  return number;
}

std::optional<double> parse_clock(std::string_view text) {
  double days = 0;
  if (const size_t dash = text.find('-'); dash != std::string_view::npos) {
    const auto count = parse_unsigned(text.substr(0, dash));
    if (!count) return std::nullopt;
    days = static_cast<double>(*count);
    text.remove_prefix(dash + 1);
  }
  const auto fields = split(text, ':');
  if (fields.size() != 3) return std::nullopt;
  double seconds = 0;
  for (const auto field : fields) {
    const auto count = parse_unsigned(field);
    if (!count) return std::nullopt;
    seconds = seconds * 60 + static_cast<double>(*count);
  }
  return days * 86400 + seconds;
}

double seconds_in(std::string_view unit) {
  if (unit == "ms") return 1e-3;
  if (unit.size() > 3 && unit.ends_with('s')) unit.remove_suffix(1);
  if (unit.empty() || unit == "s" || unit == "sec" || unit == "second") return 1;
  if (unit == "m" || unit == "min" || unit == "minute") return 60;
  if (unit == "h" || unit == "hour") return 3600;
  if (unit == "d" || unit == "day") return 86400;
  return 0;
}

std::string power_of_two(long double value) {
  return fmt::format("2^{:.1f}", static_cast<double>(std::log2(value)));
}

std::string three_digits(long double value) {
  const auto number = static_cast<double>(value);
  return number >= 100 ? fmt::format("{:.0f}", number) : fmt::format("{:.3g}", number);
}

}  // namespace

std::optional<uint64_t> parse_bytes(std::string_view text) {
  const std::string typed = normalize_text(text);
  text = trim(typed);
  const auto number = take_number(text);
  if (!number) return std::nullopt;
  const std::string unit = lower_case(text);
  double bytes = *number;
  if (unit.empty() || unit == "b") {
    if (bytes != std::floor(bytes)) return std::nullopt;  // "1.5" has lost its unit
  } else {
    const size_t power = std::string_view("kmgtpe").find(unit[0]);
    const std::string rest = unit.substr(1);
    if (power == std::string_view::npos || (!rest.empty() && rest != "ib" && rest != "b")) {
      return std::nullopt;
    }
    bytes *= std::pow(rest == "b" ? 1000.0 : 1024.0, static_cast<double>(power + 1));
  }
  if (bytes >= 0x1p63) return std::nullopt;
  return static_cast<uint64_t>(std::round(bytes));
}

std::optional<double> parse_seconds(std::string_view text) {
  const std::string lowered = lower_case(trim(normalize_text(text)));
  text = lowered;
  if (text.empty()) return std::nullopt;
  if (text.find(':') != std::string_view::npos) return parse_clock(text);
  double seconds = 0;
  for (bool is_first = true; !text.empty(); is_first = false) {
    const auto number = take_number(text);
    const std::string_view unit = text.substr(0, text.find_first_of("0123456789 "));
    if (!number || seconds_in(unit) == 0) return std::nullopt;
    seconds += *number * seconds_in(unit);
    text = trim(text.substr(unit.size()));
    // The 30 of "1h30" may mean minutes, and "1 000" is no sum.
    if (unit.empty() && !(is_first && text.empty())) return std::nullopt;
  }
  if (!std::isfinite(seconds)) return std::nullopt;
  return seconds;
}

std::string format_bytes(long double bytes) {
  if (bytes >= 0x1p70L) return power_of_two(bytes) + " B";
  constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  size_t unit = 0;
  for (; bytes >= 1024; bytes /= 1024) ++unit;
  return three_digits(bytes) + " " + units.at(unit);
}

std::string format_seconds(long double seconds) {
  constexpr long double day = 86400;
  constexpr long double year = 365.25L * day;
  if (seconds < 1) return three_digits(seconds * 1000) + " ms";
  if (seconds < 120) return three_digits(seconds) + " s";
  if (seconds < 7200) return three_digits(seconds / 60) + " min";
  if (seconds < 2 * day) return three_digits(seconds / 3600) + " h";
  if (seconds < 2 * year) return three_digits(seconds / day) + " days";
  if (seconds < 1e6L * year) return three_digits(seconds / year) + " years";
  return power_of_two(seconds / year) + " years";
}

std::string format_count(long double count) {
  if (count >= 1e6L || (count > 0 && count < 1e-3L)) return power_of_two(count);
  const auto number = static_cast<double>(count);
  if (number >= 1000) return fmt::format("{:.0f}", number);
  return number >= 100 ? fmt::format("{:.4g}", number) : fmt::format("{:.3g}", number);
}

}  // namespace wagner
