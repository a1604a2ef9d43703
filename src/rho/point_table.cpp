#include "rho/point_table.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/units.hpp"

namespace wagner {

PointTable::PointTable(uint64_t slots)
    : slot_count_(std::max<uint64_t>(slots, 1)),
      slots_(static_cast<StoredPoint*>(std::calloc(slot_count_, sizeof(StoredPoint)))) {
  if (!slots_)
    fault("cannot allocate {} for the table of points; lower --memory",
          format_bytes(slot_count_ * sizeof(StoredPoint)));
}

std::optional<uint64_t> PointTable::insert(StoredPoint point) {
  // Runs of used slots this long hardly occur until the table is over two thirds full.
  constexpr uint64_t most_probes = 256;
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
    if (++place == slot_count_) place = 0;
  }
  slots_[first] = point;
  ++replaced_;
  return std::nullopt;
}

}  // namespace wagner
