#include "fs/extent_space.hpp"

#include <algorithm>
#include <iterator>

namespace wagner::fs {

ExtentSpace::ExtentSpace(const Volumes& volumes, uint64_t extent_bytes)
    : extent_bytes_(extent_bytes) {
  const uint64_t most_extents = (uint64_t{1} << 32) / volumes.size();
  for (const auto& volume : volumes) {
    const Slice slice = volume->slice();
    const uint64_t extents = std::min(slice.capacity_bytes() / extent_bytes, most_extents);
    stripes_.push_back({&volume->device(), slice.extents_offset(), extents});
    capacity_ += extents;
  }
}

ExtentSpace::Place ExtentSpace::place(ExtentNumber number) const {
  const Stripe& stripe = stripes_[number % stripes_.size()];
  return {stripe.device, stripe.offset + number / stripes_.size() * extent_bytes_};
}

void ExtentSpace::reset(const Commit& current, const Commit* previous) {
  const std::scoped_lock lock(mutex_);
  std::vector<ExtentNumber> used = current.extent_numbers();
  held_by_previous_.clear();
  if (previous != nullptr) {
    std::ranges::set_difference(previous->extent_numbers(), used,
                                std::back_inserter(held_by_previous_));
    used.insert(used.end(), held_by_previous_.begin(), held_by_previous_.end());
    std::ranges::sort(used);
  }
  for (Stripe& stripe : stripes_) {
    stripe.touched = 0;
    stripe.free.clear();
  }
  const uint64_t width = stripes_.size();
  for (const ExtentNumber number : used) {
    Stripe& stripe = stripes_[number % width];
    for (; stripe.touched < number / width; ++stripe.touched) {
      stripe.free.push_back(stripe.touched * width + number % width);
    }
    ++stripe.touched;
  }
  for (Stripe& stripe : stripes_) std::ranges::reverse(stripe.free);
  used_ = used.size();
  peak_ = std::max(peak_, used_);
}

ExtentNumber ExtentSpace::allocate(const FileMap& file) {
  const std::scoped_lock lock(mutex_);
  const uint64_t width = stripes_.size();
  const uint64_t first = file.extents.empty() ? next_stripe_++ : file.extents.back().number + 1;
  for (uint64_t turn = first; turn < first + width; ++turn) {
    Stripe& stripe = stripes_[turn % width];
    if (stripe.free.empty() && stripe.touched == stripe.extents) continue;
    peak_ = std::max(peak_, ++used_);
    if (stripe.free.empty()) return stripe.touched++ * width + turn % width;
    const ExtentNumber number = stripe.free.back();
    stripe.free.pop_back();
    return number;
  }
  fail(Error::Kind::full, "the store {} is full: all {} are in use", stripes_[0].device->name(),
       in_mib(capacity_ * extent_bytes_));
}

void ExtentSpace::release(std::span<const Extent> extents, uint64_t committed) {
  const std::scoped_lock lock(mutex_);
  // Backwards, so that they are handed out again in their old order.
  for (uint64_t index = extents.size(); index-- > committed;) make_free(extents[index].number);
}

void ExtentSpace::retire_previous() {
  const std::scoped_lock lock(mutex_);
  for (const ExtentNumber number : held_by_previous_) make_free(number);
  held_by_previous_.clear();
}

void ExtentSpace::make_free(ExtentNumber number) {
  stripes_[number % stripes_.size()].free.push_back(number);
  --used_;
}

void ExtentSpace::report(Usage& usage) const {
  const std::scoped_lock lock(mutex_);
  usage.capacity_bytes = capacity_ * extent_bytes_;
  usage.used_bytes = used_ * extent_bytes_;
  usage.retained_bytes = held_by_previous_.size() * extent_bytes_;
  usage.peak_bytes = peak_ * extent_bytes_;
}

}  // namespace wagner::fs
