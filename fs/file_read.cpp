#include "fs/file_read.hpp"

#include <algorithm>
#include <cstring>

namespace wagner::fs {
namespace {

constexpr uint64_t longest_read_bytes = uint64_t{1} << 20;

}  // namespace

Store::Read::State::State(FileId id, FileMap map, std::span<std::byte> buffer,
                          const ExtentSpace& space, IoQueue& queue, Monitor& monitor)
    : id_(id), map_(std::move(map)), buffer_(buffer), space_(space), monitor_(monitor) {
  const uint64_t step = std::min(space.extent_bytes(), longest_read_bytes);
  for (uint64_t start = 0; start < map_.stored_bytes; start += step) {
    const uint64_t bytes = std::min(step, map_.stored_bytes - start);
    auto [device, offset] = space.place(map_.extents[start / space.extent_bytes()].number);
    offset += start % space.extent_bytes();
    Request* last = requests_.empty() ? nullptr : &requests_.back();
    if (last != nullptr && last->device == device && last->offset + last->bytes.size() == offset &&
        last->bytes.size() < longest_read_bytes) {
      last->bytes = {last->bytes.data(), last->bytes.size() + bytes};
    } else {
      requests_.push_back({Direction::read, device, offset, buffer.subspan(start, bytes), this});
    }
  }
  arrived_.resize(requests_.size());
  for (uint64_t index = 0; index < requests_.size(); ++index) {
    requests_[index].counter = &arrived_[index];
  }
  in_flight_ = requests_.size();
  queue.submit(requests_);
}

Store::Read::State::~State() {
  std::unique_lock lock(mutex_);
  has_arrived_.wait(lock, [&] { return in_flight_ == 0; });
}

void Store::Read::State::complete(const Request& request, int code) {
  monitor_.account(request, code);
  const std::scoped_lock lock(mutex_);
  *request.counter = 1;
  --in_flight_;
  has_arrived_.notify_one();
}

uint64_t Store::Read::State::wait_for_request(uint64_t index) {
  std::unique_lock lock(mutex_);
  monitor_.wait(has_arrived_, lock, [&] { return arrived_[index] != 0; });
  monitor_.check();
  const std::span<std::byte> bytes = requests_[index].bytes;
  return bytes.data() + bytes.size() - buffer_.data();
}

void Store::Read::State::finish() {
  uint64_t offset = 0;
  uint64_t arrived_bytes = 0;
  uint64_t next_request = 0;
  std::byte* out = buffer_.data();
  auto gap = map_.gaps.begin();
  for (const Extent& extent : map_.extents) {
    const uint64_t end = std::min(offset + space_.extent_bytes(), map_.stored_bytes);
    uint64_t sum = 0;
    // Each page is hashed and moved in one visit, while it is in the cache.
    for (; offset < end; offset += page_bytes) {
      if (offset == arrived_bytes) arrived_bytes = wait_for_request(next_request++);
      const std::byte* page = &buffer_[offset];
      sum = add_page(sum, page);
      const bool is_padded = gap != map_.gaps.end() && *gap < offset + page_bytes;
      const uint64_t payload_bytes = is_padded ? *gap++ - offset : page_bytes;
      if (out != page) std::memmove(out, page, payload_bytes);
      out += payload_bytes;
    }
    if (sum == extent.checksum) continue;
    const ExtentSpace::Place place = space_.place(extent.number);
    fail(Error::Kind::corrupt, "the extent at byte {} of {} fails its checksum (file {:#x})",
         place.offset, place.device->name(), id_);
  }
}

Store::Read::Read() = default;
Store::Read::Read(Read&&) noexcept = default;
Store::Read& Store::Read::operator=(Read&&) noexcept = default;
Store::Read::~Read() = default;

void Store::Read::wait() {
  // Even when this throws, nothing writes to the buffer afterwards.
  if (const std::unique_ptr<State> state = std::move(state_)) state->finish();
}

}  // namespace wagner::fs
