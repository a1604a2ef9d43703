// The ends of trails, looked up by hash.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <optional>

namespace wagner {

// What is stored and sent of a trail.
struct StoredPoint {
  uint64_t seed, hash;

  bool operator==(const StoredPoint&) const = default;
};

// Never grows. Where it is crowded a new point replaces an old one, which delays the search and
// does no other harm.
class PointTable {
 public:
  explicit PointTable(uint64_t slots);

  // Stores the point, or returns the seed of an earlier one with its hash.
  std::optional<uint64_t> insert(StoredPoint point);
  void prefetch(uint64_t hash) const { __builtin_prefetch(&slots_[home(hash)]); }

  uint64_t size() const { return size_; }
  uint64_t replaced() const { return replaced_; }

 private:
  uint64_t home(uint64_t hash) const {
    return static_cast<uint64_t>(static_cast<__uint128_t>(hash) * slot_count_ >> 64);
  }

  struct Free {
    void operator()(StoredPoint* slots) const { std::free(slots); }
  };

  uint64_t slot_count_;
  std::unique_ptr<StoredPoint[], Free> slots_;  // from calloc, so unused pages cost nothing
  uint64_t size_ = 0;
  uint64_t replaced_ = 0;
};

}  // namespace wagner
