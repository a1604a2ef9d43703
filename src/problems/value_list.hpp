// A list of values that is read from a file or generated, and never held whole.
#pragma once

#include <cstdint>
#include <span>

namespace wagner {

class ValueList {
 public:
  virtual ~ValueList() = default;

  virtual uint64_t size() const = 0;
  // Writes words_for(bits) words for each index, the lowest first. Safe in any thread.
  virtual void values(std::span<const uint64_t> indices, uint64_t* words) const = 0;
  virtual double value_ns() const = 0;
};

}  // namespace wagner
