// A list without its repeats. One that has only a few different values would skew every join.
#pragma once

#include <memory>
#include <vector>

#include "problems/value_list.hpp"

namespace wagner {

class ThinnedList : public ValueList {
 public:
  // Keeps the first `copies` of each value. None if that drops nothing, or keeps over `most_kept`.
  static std::unique_ptr<ThinnedList> of(const ValueList& list, size_t words, size_t copies,
                                         size_t most_kept);

  uint64_t size() const override { return origins_.size(); }
  void values(std::span<const uint64_t> indices, uint64_t* words) const override;
  double value_ns() const override { return 2; }

  // The entry's number in the whole list.
  uint64_t origin(uint64_t index) const { return origins_[index]; }

 private:
  size_t words_ = 0;
  std::vector<uint64_t> values_, origins_;
};

}  // namespace wagner
