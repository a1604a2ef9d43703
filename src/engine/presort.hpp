// One thread's way into the parts of a list. It has an open chunk for each part. A full one joins
// the list if that is in RAM here, and is copied to the store or into a message otherwise.
#pragma once

#include "engine/batch.hpp"
#include "engine/exchange.hpp"
#include "engine/stored_list.hpp"

namespace wagner {

class Presort {
 public:
  explicit Presort(StoredList& list);
  Presort(const Presort&) = delete;
  Presort& operator=(const Presort&) = delete;
  ~Presort();

  // Needed where there are several ranks.
  void connect(Exchange::Port* port) { port_ = port; }

  // The lowest bits of a key name the part.
  void add(Columns entries, const uint64_t* keys, size_t count);
  // Rows for a part of this rank.
  void deliver(uint64_t ordinal, std::span<const std::byte> rows);

  // Empties the open chunks of other ranks' parts, or of this rank's.
  void flush_remote() { flush_where(false); }
  void flush_local() { flush_where(true); }

 private:
  // Where the next row goes, with the room that is left in the top bits: one load serves both.
  using Cursor = uint64_t;

  Cursor renew(uint64_t part);
  void flush(uint64_t part);
  void flush_where(bool is_local);
  bool joins_list(uint64_t ordinal) const;

  StoredList& list_;
  Exchange::Port* port_ = nullptr;
  std::vector<Cursor> cursors_;
  std::vector<std::byte*> chunks_;
};

}  // namespace wagner
