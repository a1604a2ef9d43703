#include "engine/stored_list.hpp"

namespace wagner {

uint64_t PartMap::ordinal_of(uint64_t part) const {
  uint64_t ordinal = 0;
  for (int bit = 0; bit < part_bits; ++bit) ordinal = ordinal << 1 | (part >> bit & 1);
  return ordinal;
}

StoredList::StoredList(PartMap map, size_t entry_bytes, ChunkPool& pool, fs::Store* store,
                       fs::FileId first_file)
    : map_(map),
      entry_bytes_(entry_bytes),
      pool_(pool),
      store_(store),
      first_file_(first_file),
      parts_(store == nullptr ? map.local_parts() : 0) {}

StoredList::~StoredList() {
  for (size_t local = 0; local < parts_.size(); ++local) free_part(local * map_.ranks);
}

void StoredList::adopt(uint64_t ordinal, Piece chunk) {
  const std::lock_guard lock(mutex_);
  part(ordinal).pieces.push_back(chunk);
}

uint64_t StoredList::entries(uint64_t ordinal) {
  if (store_ != nullptr) return store_->size(file(ordinal)) / entry_bytes_;
  uint64_t entries = 0;
  for (const Piece& piece : part(ordinal).pieces) entries += piece.count;
  return entries;
}

void StoredList::free_part(uint64_t ordinal) {
  if (store_ != nullptr) {
    if (store_->size(file(ordinal)) > 0) store_->remove(file(ordinal));
    return;
  }
  std::vector<std::byte*> chunks;
  chunks.reserve(part(ordinal).pieces.size());
  for (const Piece& piece : part(ordinal).pieces) chunks.push_back(piece.rows);
  if (!chunks.empty()) pool_.give_back(chunks);
  part(ordinal) = {};
}

std::pair<fs::Store::Read, StoredList::Piece> StoredList::start_read(uint64_t ordinal,
                                                                     Buffer& buffer) {
  const uint64_t bytes = store_->read_buffer_bytes(file(ordinal));
  std::byte* rows = buffer.room_for(bytes);
  return {store_->read(file(ordinal), {rows, bytes}), Piece{rows, entries(ordinal)}};
}

}  // namespace wagner
