// Which lists a rank holds, and how far each is built. The entries for lists in the store are the
// record of each commit, so after a kill all ranks find the lists of one and the same moment.
#pragma once

#include <map>
#include <memory>

#include "base/stopwatch.hpp"
#include "comm/world.hpp"
#include "engine/context.hpp"
#include "engine/stored_list.hpp"

namespace wagner {

// All but the two pointers are the same on every rank.
struct HeldList {
  uint64_t tag = 0;  // of its entries and their layout
  bool on_disk = false;
  uint64_t tasks_done = 0;  // of the step that builds it
  bool is_complete = false;
  uint64_t entries = 0;
  uint64_t checksum = 0;
  uint64_t parts_freed = 0;
  bool is_consumed = false;  // only its trail is left
  std::unique_ptr<StoredList> parts, trail;
};

class Ledger {
 public:
  // Collective. A store is opened if `options` has a path, and adopts the newest common commit.
  Ledger(const World& world, fs::StoreOptions options, uint64_t most_capacity_bytes,
         ChunkPool& pool);

  // These four are collective too.
  // Forgets all that no commit holds.
  void reopen();
  // The same with twice the capacity, if that may be had.
  bool grow();
  // Outlasts a kill. It is synced only when a power cut would cost too much.
  void commit();
  void sync();

  // Drops the lists that this search has no use for, and returns whether the store changed.
  bool begin_search(const Context& context);
  HeldList& hold(const Context& context, int list);
  HeldList* find(int list);
  void drop(int list);
  // Frees the parts of a consumed list, and keeps its trail.
  void consume(int list);

  fs::Store* store() const { return store_.get(); }
  bool is_empty() const { return lists_.empty(); }
  // Summed over the times that the store was open.
  fs::Usage usage() const;

  // The complete lists of this search, those of earlier starts included.
  std::vector<ListSummary>& summaries() { return summaries_; }

 private:
  void read_record(const std::string& record);
  void remove_files(fs::FileId first);
  void attach(const Context& context, int list, HeldList& held);

  const World& world_;
  fs::StoreOptions options_;
  uint64_t most_capacity_bytes_;
  ChunkPool& pool_;
  std::unique_ptr<fs::Store> store_;
  fs::Usage earlier_;
  std::map<int, HeldList> lists_;
  Stopwatch at_risk_;
  uint64_t search_tag_ = 0;
  std::vector<ListSummary> summaries_;
};

}  // namespace wagner
