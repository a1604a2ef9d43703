// The tasks that a rank has yet to start in one group. Safe in any thread.
#pragma once

#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>

namespace wagner {

// Tasks are dealt to the ranks in turn, so those of a range lie `stride` apart.
struct TaskRange {
  uint64_t first = 0;
  uint64_t count = 0;
};

class TaskQueue {
 public:
  explicit TaskQueue(uint64_t stride) : stride_(stride) {}

  void add(TaskRange range) {
    const std::lock_guard lock(mutex_);
    if (range.count > 0) ranges_.push_back(range);
  }

  std::optional<uint64_t> take() {
    const std::lock_guard lock(mutex_);
    if (ranges_.empty()) return std::nullopt;
    const uint64_t task = ranges_.front().first;
    ranges_.front().first += stride_;
    if (--ranges_.front().count == 0) ranges_.pop_front();
    return task;
  }

  // The later half of the last range, which may be nothing.
  TaskRange give_up_half() {
    const std::lock_guard lock(mutex_);
    if (ranges_.empty()) return {};
    TaskRange& range = ranges_.back();
    const uint64_t given = range.count / 2;
    range.count -= given;
    return {range.first + range.count * stride_, given};
  }

 private:
  const uint64_t stride_;
  std::mutex mutex_;
  std::deque<TaskRange> ranges_;
};

}  // namespace wagner
