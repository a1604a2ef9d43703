// Records the store's writes and syncs, or makes them fail.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "fixture.hpp"

namespace wagner::fs {

struct DiskEvent {
  std::filesystem::path path;
  uint64_t offset = 0;
  std::string bytes;  // empty for a sync

  bool is_sync() const { return bytes.empty(); }
};

// One at a time. It hears the stores that are opened while it lives, which do without io_uring.
class Wiretap {
 public:
  Wiretap();
  Wiretap(const Wiretap&) = delete;
  Wiretap& operator=(const Wiretap&) = delete;
  ~Wiretap();

  std::vector<DiskEvent> events() const;
  size_t event_count() const;
  // Once this many events have been heard, every further one fails with this errno value.
  void fail_after(size_t events, int code);

 private:
  Switch no_ring_{"WAGNER_NO_IO_URING"};
};

}  // namespace wagner::fs
