// The read of one whole file.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <span>
#include <vector>

#include "fs/extent_space.hpp"
#include "fs/io_queue.hpp"
#include "fs/monitor.hpp"

namespace wagner::fs {

class Store::Read::State final : private Completion {
 public:
  // Submits all requests.
  State(FileId id, FileMap map, std::span<std::byte> buffer, const ExtentSpace& space,
        IoQueue& queue, Monitor& monitor);
  ~State();

  // Verifies each request as it arrives, and closes the gaps.
  void finish();

 private:
  void complete(const Request& request, int code) override;
  // Returns the end of what has arrived.
  uint64_t wait_for_request(uint64_t index);

  FileId id_;
  FileMap map_;
  std::span<std::byte> buffer_;
  const ExtentSpace& space_;
  Monitor& monitor_;
  std::vector<Request> requests_;

  std::mutex mutex_;
  std::condition_variable has_arrived_;
  std::vector<uint64_t> arrived_;  // 0 or 1 for each request
  uint64_t in_flight_ = 0;
};

}  // namespace wagner::fs
