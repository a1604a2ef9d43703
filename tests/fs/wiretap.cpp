#include "wiretap.hpp"

#include <unistd.h>

#include <cerrno>
#include <mutex>
#include <optional>

namespace wagner::fs {
namespace {

struct Tape {
  std::vector<DiskEvent> events;
  size_t events_before_failure = SIZE_MAX;
  int failure_code = 0;
};

std::mutex tape_mutex;
std::optional<Tape> tape;

// False, with errno set, if the call is to fail.
bool overhear(int descriptor, uint64_t offset, std::string_view bytes) {
  const std::scoped_lock lock(tape_mutex);
  if (!tape) return true;
  if (tape->events.size() >= tape->events_before_failure) {
    errno = tape->failure_code;
    return false;
  }
  tape->events.push_back(
      {std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(descriptor)), offset,
       std::string(bytes)});
  return true;
}

}  // namespace

Wiretap::Wiretap() {
  const std::scoped_lock lock(tape_mutex);
  tape = Tape();
}

Wiretap::~Wiretap() {
  const std::scoped_lock lock(tape_mutex);
  tape.reset();
}

std::vector<DiskEvent> Wiretap::events() const {
  const std::scoped_lock lock(tape_mutex);
  return tape->events;
}

size_t Wiretap::event_count() const {
  const std::scoped_lock lock(tape_mutex);
  return tape->events.size();
}

void Wiretap::fail_after(size_t events, int code) {
  const std::scoped_lock lock(tape_mutex);
  tape->events_before_failure = events;
  tape->failure_code = code;
}

}  // namespace wagner::fs

extern "C" {

ssize_t __real_pwrite(int descriptor, const void* bytes, size_t count, off_t offset);
int __real_fdatasync(int descriptor);

ssize_t __wrap_pwrite(int descriptor, const void* bytes, size_t count, off_t offset) {
  if (!wagner::fs::overhear(descriptor, offset, {static_cast<const char*>(bytes), count}))
    return -1;
  return __real_pwrite(descriptor, bytes, count, offset);
}

int __wrap_fdatasync(int descriptor) {
  return wagner::fs::overhear(descriptor, 0, {}) ? __real_fdatasync(descriptor) : -1;
}
}
