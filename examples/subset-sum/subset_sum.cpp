// A dense subset-sum problem: choose among 128 weights so that they add up to a target modulo 2^64.
// Each block is 16 of the weights, and its 2^16 values are their subsets' sums.
#include <attack/solve.hpp>
#include <cstdio>
#include <random>

namespace {

constexpr size_t blocks = 8;
constexpr size_t block_weights = 16;

class SubsetSum : public wagner::Problem {
 public:
  explicit SubsetSum(uint64_t seed) : weights_(blocks * block_weights) {
    std::mt19937_64 random(seed);
    for (uint64_t& weight : weights_) weight = random();
    target_ = random();
    shape_.blocks.assign(blocks, {uint64_t{1} << block_weights});
    shape_.bits = 64;
    shape_.group = wagner::Group::addition;
    shape_.value_ns = 15;
  }

  const wagner::Shape& shape() const override { return shape_; }
  std::string title() const override { return "a subset of 128 weights with a given sum"; }
  wagner::Wide target(uint64_t /*instance*/) const override { return wagner::Wide::of(target_); }

  void values(uint64_t /*instance*/, size_t block, std::span<const uint64_t> subsets,
              uint64_t* sums) const override {
    for (const uint64_t subset : subsets) {
      uint64_t sum = 0;
      for (size_t bit = 0; bit < block_weights; ++bit) {
        sum += (subset >> bit & 1) * weights_[block * block_weights + bit];
      }
      *sums++ = sum;
    }
  }

  // A position is the subset of one block.
  wagner::Verdict verify(const wagner::Solution& solution) const override {
    uint64_t sum = 0;
    for (size_t weight = 0; weight < weights_.size(); ++weight) {
      const uint64_t subset = solution.positions.at(weight / block_weights);
      if ((subset >> weight % block_weights & 1) != 0) sum += weights_[weight];
    }
    return sum == target_ ? wagner::Verdict::proved(title()) : wagner::Verdict::failed("wrong sum");
  }

 private:
  std::vector<uint64_t> weights_;
  uint64_t target_;
  wagner::Shape shape_;
};

}  // namespace

int main() try {
  const wagner::SolveResult result = wagner::solve(SubsetSum(2009));
  if (result.solutions.empty()) return 1;
  if (result.rank != 0) return 0;
  std::printf("The subset, as a mask for each block:");
  for (const uint64_t subset : result.solutions[0].positions) std::printf(" %04lx", subset);
  std::printf("\n");
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
