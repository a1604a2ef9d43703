// Four lists of scrambled numbers, and one entry of each whose XOR is zero.
#include <attack/solve.hpp>

namespace {

class FourLists : public wagner::Problem {
 public:
  FourLists() {
    shape_.blocks.assign(4, {4096, 1});
    shape_.bits = 30;
  }

  const wagner::Shape& shape() const override { return shape_; }
  std::string title() const override { return "four entries whose XOR is zero"; }

  void values(uint64_t /*instance*/, size_t block, std::span<const uint64_t> indices,
              uint64_t* words) const override {
    for (const uint64_t index : indices) *words++ = value(block, index);
  }

  wagner::Verdict verify(const wagner::Solution& solution) const override {
    uint64_t sum = 0;
    for (size_t block = 0; block < 4; ++block) sum ^= value(block, solution.positions.at(block));
    return sum == 0 ? wagner::Verdict::proved(title()) : wagner::Verdict::failed("not zero");
  }

 private:
  static uint64_t value(size_t block, uint64_t index) {
    const uint64_t word = (4 * index + block + 1) * 0x9e3779b97f4a7c15;
    return (word ^ word >> 29) * 0xbf58476d1ce4e5b9 >> 34;
  }

  wagner::Shape shape_;
};

}  // namespace

int main() {
  return wagner::solve(FourLists()).solutions.empty() ? 1 : 0;
}
