#include "engine/positions.hpp"

#include "engine/gather.hpp"

namespace wagner {

PositionFields::PositionFields(const Plan& plan, int list, size_t first_bit) {
  for (const int leaf : leaves_below(plan, list)) {
    for (const Slot& slot : plan.lists[leaf].slots) {
      fields_.push_back({slot, first_bit, slot_bits(slot)});
      first_bit += slot_bits(slot);
    }
  }
}

void PositionFields::append_picks(Rows rows, size_t row, std::vector<Pick>& picks) const {
  for (const auto& [slot, first_bit, bits] : fields_) {
    const uint64_t choice = field_of(rows, row, first_bit, bits);
    if (slot.picks == 1) {
      picks.push_back({slot.block, slot.first + choice});
    } else {
      for (const uint64_t index : indices_of(slot, choice)) picks.push_back({slot.block, index});
    }
  }
}

Recomputer::Recomputer(const PositionFields& fields, BlockTables& tables, const Wide& offset,
                       int first_bit, int bits) {
  for (int bit = first_bit; bit < first_bit + std::max(bits, 1); bit += 64) {
    Window& window =
        windows_.emplace_back(Window{offset.window(bit), first_bit + bits - bit <= 32});
    for (const auto& [slot, field_bit, field_bits] : fields.fields_) {
      Lookup lookup{tables.window(slot.block, bit), low_mask(field_bits),
                    static_cast<uint32_t>(field_bit / 8), static_cast<uint32_t>(field_bit % 8)};
      if (slot.picks == 2) {
        window.pairs.emplace_back(lookup, slot);
        continue;
      }
      if (window.is_narrow) {
        lookup.table = tables.narrow_window(slot.block, bit) + slot.first;
      } else {
        lookup.table = tables.window(slot.block, bit) + slot.first;
      }
      window.singles.push_back(lookup);
    }
  }
}

void Recomputer::run(size_t word, Rows rows, size_t count, uint64_t* values) const {
  const Window& window = windows_[word];
  xor_lookups(window.singles, window.is_narrow, rows, count, window.offset, values);
  for (const auto& pair : window.pairs) {
    const auto [lookup, slot] = pair;
    const auto* table = static_cast<const uint64_t*>(lookup.table);
    for (size_t row = 0; row < count; ++row) {
      const uint64_t choice =
          load_word(rows.base + row * rows.stride + lookup.byte) >> lookup.shift & lookup.mask;
      const auto [one, other] = indices_of(slot, choice);
      values[row] ^= table[one] ^ table[other];
    }
  }
}

}  // namespace wagner
