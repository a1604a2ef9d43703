#include "engine/presort.hpp"

#include <algorithm>
#include <utility>

#include "engine/column_kernels.hpp"

namespace wagner {
namespace {

constexpr int room_shift = 48;
constexpr uint64_t one_row = uint64_t{1} << room_shift;
// A chunk that is copied away is used only this far, so that all of them stay in the cache.
constexpr size_t staging_bytes = 4096;

std::byte* address_of(uint64_t cursor) {
  return reinterpret_cast<std::byte*>(cursor & (one_row - 1));  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace

Presort::Presort(StoredList& list)
    : list_(list), cursors_(list.map().parts()), chunks_(list.map().parts()) {}

Presort::~Presort() {
  std::erase(chunks_, nullptr);
  list_.pool().give_back(chunks_);
}

bool Presort::joins_list(uint64_t ordinal) const {
  return list_.store() == nullptr && list_.map().owner(ordinal) == list_.map().rank;
}

void Presort::flush(uint64_t part) {
  const Cursor cursor = std::exchange(cursors_[part], 0);
  if (cursor == 0 || address_of(cursor) == chunks_[part]) return;
  const std::span<const std::byte> rows(chunks_[part], address_of(cursor));
  const PartMap& map = list_.map();
  const uint64_t ordinal = map.ordinal_of(part);
  if (joins_list(ordinal)) {
    list_.adopt(ordinal,
                {std::exchange(chunks_[part], nullptr), rows.size() / list_.entry_bytes()});
  } else if (map.owner(ordinal) == map.rank) {
    list_.append(ordinal, rows);
  } else {
    port_->send(map.owner(ordinal), ordinal, rows);
  }
}

Presort::Cursor Presort::renew(uint64_t part) {
  flush(part);
  uint64_t room = list_.chunk_entries();
  if (chunks_[part] == nullptr) chunks_[part] = list_.pool().take();
  if (!joins_list(list_.map().ordinal_of(part)))
    room = std::min(room, staging_bytes / list_.entry_bytes() + 1);
  __builtin_prefetch(chunks_[part] + 64, 1);
  return cursors_[part] = reinterpret_cast<uintptr_t>(chunks_[part]) | room << room_shift;
}

void Presort::add(Columns entries, const uint64_t* keys, size_t count) {
  const size_t bytes = list_.entry_bytes();
  const uint64_t mask = cursors_.size() - 1;
  Cursor* cursors = cursors_.data();
  with_width((bytes + 7) / 8, [=, this](auto words) {
    for (size_t at = 0; at < count; ++at) {
      const uint64_t part = keys[at] & mask;
      Cursor cursor = cursors[part];
      if (cursor < one_row) [[unlikely]]
        cursor = renew(part);
      cursors[part] = cursor + bytes - one_row;
      std::byte* row = address_of(cursor);
      for (size_t word = 0; word < words; ++word) store_word(row + 8 * word, entries[word][at]);
      __builtin_prefetch(row + 64 + 8 * words, 1);
    }
  });
}

void Presort::deliver(uint64_t ordinal, std::span<const std::byte> rows) {
  if (list_.store() != nullptr) {
    list_.append(ordinal, rows);
    return;
  }
  const uint64_t part = list_.map().ordinal_of(ordinal);
  while (!rows.empty()) {
    const Cursor cursor = cursors_[part] < one_row ? renew(part) : cursors_[part];
    const uint64_t count = std::min(cursor >> room_shift, rows.size() / list_.entry_bytes());
    const uint64_t bytes = count * list_.entry_bytes();
    copy_past_cache(rows.first(bytes), address_of(cursor));
    cursors_[part] = cursor + bytes - count * one_row;
    rows = rows.subspan(bytes);
  }
}

void Presort::flush_where(bool is_local) {
  const PartMap& map = list_.map();
  for (uint64_t part = 0; part < cursors_.size(); ++part) {
    if (cursors_[part] != 0 && (map.owner(map.ordinal_of(part)) == map.rank) == is_local)
      flush(part);
  }
}

}  // namespace wagner
