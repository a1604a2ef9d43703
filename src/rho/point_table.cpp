#include "rho/point_table.hpp"

#include <algorithm>

namespace wagner {

PointTable::PointTable(uint64_t slots) : slots_(std::max<uint64_t>(slots, 1)) {}

std::optional<uint64_t> PointTable::insert(StoredPoint point) {
  constexpr uint64_t most_probes = 32;
  // A seed and a hash that are both zero mark a free slot.
  constexpr StoredPoint free_slot{};
  const uint64_t first = home(point.hash);
  uint64_t place = first;
  for (uint64_t probe = 0; probe < most_probes; ++probe) {
    StoredPoint& slot = slots_[place];
    if (slot == free_slot) {
      slot = point;
      ++size_;
      return std::nullopt;
    }
    if (slot.hash == point.hash) return slot.seed;
    if (++place == slots_.size()) place = 0;
  }
  slots_[first] = point;
  ++replaced_;
  return std::nullopt;
}

}  // namespace wagner
