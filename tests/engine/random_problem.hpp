#pragma once

#include "base/random.hpp"
#include "problems/problem.hpp"

namespace wagner::test {

// Seeded random values of any shape. Its verifier accepts all, so tests see what the engine
// reports.
class RandomProblem : public Problem {
 public:
  RandomProblem(Shape shape, uint64_t seed) : shape_(std::move(shape)), seed_(seed) {}

  const Shape& shape() const override { return shape_; }
  std::string title() const override { return "a test"; }
  Verdict verify(const Solution& /*solution*/) const override { return Verdict::proved(""); }
  Wide target(uint64_t /*instance*/) const override {
    return is_collision(shape_) ? Wide{} : value(9999, 0);
  }

  Wide value(size_t block, uint64_t index) const {
    Random random(seed_ + block, index);
    Wide value;
    for (size_t word = 0; word < words_for(shape_.bits); ++word) value.words[word] = random.next();
    return value.low(shape_.bits);
  }

  void values(uint64_t /*instance*/, size_t block, std::span<const uint64_t> indices,
              uint64_t* words) const override {
    for (const uint64_t index : indices)
      words = std::copy_n(value(block, index).words.begin(), words_for(shape_.bits), words);
  }

 private:
  Shape shape_;
  uint64_t seed_;
};

}  // namespace wagner::test
