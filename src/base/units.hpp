// Sizes, times and counts as people type and read them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace wagner {

constexpr uint64_t KiB = uint64_t{1} << 10;
constexpr uint64_t MiB = uint64_t{1} << 20;
constexpr uint64_t GiB = uint64_t{1} << 30;

// "6GiB", "1.5 TB", "512M" (a bare letter is binary, as in Slurm) or a number of bytes.
std::optional<uint64_t> parse_bytes(std::string_view text);

// "90s", "15m", "2h", "3d", "1h30m", "1-12:00:00", "12:00:00" or a number of seconds.
std::optional<double> parse_seconds(std::string_view text);

// Figures too large for a unit print as powers of two.
std::string format_bytes(long double bytes);
std::string format_seconds(long double seconds);
std::string format_count(long double count);

}  // namespace wagner
