#include "problems/linearized.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "base/random.hpp"
#include "problems/linear_algebra.hpp"

namespace wagner {
namespace {

constexpr size_t filter_groups = 8;
constexpr uint64_t no_column = ~uint64_t{0};

class Linearized : public Problem {
 public:
  Linearized(const Problem& problem, const std::vector<int>& columns, uint64_t seed)
      : problem_(problem),
        shape_(linearized_shape(problem.shape(), columns)),
        words_(words_for(problem.shape().bits)) {
    const int bits = problem.shape().bits;
    Basis basis;
    Random random(seed, 0x6c696e);
    Wide target = problem.target(0);
    for (const int count : columns) {
      const Span& span = spans_.emplace_back(
          draw_span(shape_.blocks.size() + spans_.size(), count, basis, random));
      if (!is_collision(shape_)) target = target ^ column(span.block, span.columns[0]);
    }
    const LinearMap to_coordinates(basis.complete(bits), bits);
    target_ = to_coordinates(target);
    for (size_t block = 0; block < shape_.blocks.size(); ++block) {
      std::vector<uint64_t> indices(shape_.blocks[block].size);
      std::iota(indices.begin(), indices.end(), 0);
      std::vector<uint64_t> plain(indices.size() * words_);
      problem.values(0, block, indices, plain.data());
      auto& mapped = coordinates_.emplace_back(plain.size());
      for (size_t at = 0; at < plain.size(); at += words_)
        to_coordinates.apply(&plain[at], &mapped[at]);
    }
  }

  const Shape& shape() const override { return shape_; }
  std::string title() const override { return problem_.title(); }
  Verdict verify(const Solution& solution) const override { return problem_.verify(solution); }

  void values(uint64_t /*instance*/, size_t block, std::span<const uint64_t> indices,
              uint64_t* words) const override {
    for (const uint64_t index : indices) {
      arrange({&coordinates_[block][index * words_], words_}, words);
      words += words_for(shape_.bits);
    }
  }

  Wide target(uint64_t /*instance*/) const override {
    Wide arranged;
    arrange(target_.words, arranged.words.data());
    return arranged;
  }

  std::optional<Solution> solution_of(uint64_t instance,
                                      std::span<const Pick> picks) const override {
    Wide sum = target_;
    for (const Pick& pick : picks) {
      const uint64_t* words = &coordinates_[pick.block][pick.index * words_];
      for (size_t word = 0; word < words_; ++word) sum.words[word] ^= words[word];
    }
    const int weight = shape_.filter->max_weight;
    for (const Span& span : spans_) {
      if (std::popcount(span.group(sum.words)) > weight) return std::nullopt;
    }
    std::vector<Pick> lifted(picks.begin(), picks.end());
    for (const Span& span : spans_) {
      uint64_t group = span.group(sum.words);
      for (int pick = 0; pick < weight; ++pick, group &= group - 1) {
        const uint64_t index = span.columns[group == 0 ? 0 : 1 + std::countr_zero(group)];
        if (index == no_column) return std::nullopt;
        lifted.push_back({span.block, index});
      }
    }
    return problem_.solution_of(instance, lifted);
  }

 private:
  // Coordinate first_bit + i belongs to columns[1 + i] + columns[0].
  struct Span {
    size_t block;
    int first_bit;
    std::vector<uint64_t> columns;

    uint64_t group(std::span<const uint64_t> coordinates) const {
      return bit_window(coordinates, first_bit) & low_mask(static_cast<int>(columns.size()) - 1);
    }
  };

  Wide column(size_t block, uint64_t index) const {
    Wide value;
    problem_.values(0, block, {&index, 1}, value.words.data());
    return value;
  }

  Span draw_span(size_t block, int count, Basis& basis, Random& random) const {
    const uint64_t size = problem_.shape().blocks[block].size;
    Span span{block, basis.size(), {random.below(size)}};
    const Wide first = column(block, span.columns[0]);
    for (int draws = 0; std::ssize(span.columns) < count && draws < 64 * count; ++draws) {
      const uint64_t index = random.below(size);
      if (basis.add(column(block, index) ^ first)) span.columns.push_back(index);
    }
    // A block of low rank lacks columns. Their dimensions are kept, and must come out zero.
    for (int bit = 0; std::ssize(span.columns) < count; ++bit) {
      if (basis.add(Wide::of(1) << bit)) span.columns.push_back(no_column);
    }
    return span;
  }

  // Coordinates have the groups first. A value has the match bits first, then the filter's bytes.
  void arrange(std::span<const uint64_t> coordinates, uint64_t* value) const {
    const Filter& filter = *shape_.filter;
    const int spanned = problem_.shape().bits - filter.match_bits;
    uint64_t groups = 0;
    for (size_t group = 0; group < filter.group_bits.size(); ++group) {
      groups |= (spans_[group].group(coordinates) & 0xff) << (8 * group);
    }
    for (size_t word = 0; word < words_for(shape_.bits); ++word) {
      value[word] = bit_window(coordinates, spanned + 64 * word);
    }
    const int shift = filter.match_bits % 64;
    value[filter.match_bits / 64] |= groups << shift;
    if (shift != 0) value[filter.match_bits / 64 + 1] = groups >> (64 - shift);
  }

  const Problem& problem_;
  Shape shape_;
  size_t words_;
  std::vector<Span> spans_;
  Wide target_;
  std::vector<std::vector<uint64_t>> coordinates_;  // of each column of each block in the tree
};

}  // namespace

double light_chance(int bits, int max_weight) {
  const int light = 1 + bits + (max_weight == 2 ? bits * (bits - 1) / 2 : 0);
  return std::ldexp(light, -bits);
}

Shape linearized_shape(const Shape& shape, const std::vector<int>& columns) {
  Shape result = shape;
  result.blocks.resize(shape.blocks.size() - columns.size());
  Filter filter{.match_bits = shape.bits, .max_weight = shape.blocks.front().picks};
  for (const int count : columns) {
    filter.match_bits -= count - 1;
    filter.log2_chance += std::log2(light_chance(count - 1, filter.max_weight));
    if (filter.group_bits.size() < filter_groups)
      filter.group_bits.push_back(std::min(count - 1, 8));
  }
  result.bits = filter.match_bits + 64;
  result.uniform_bits = filter.match_bits - filter.log2_chance;
  result.filter = filter;
  result.can_linearize = false;
  for (const Block& block : result.blocks)
    result.memory_bytes += block.size * 8 * words_for(shape.bits);
  return result;
}

std::unique_ptr<Problem> linearize(const Problem& problem, const std::vector<int>& columns,
                                   uint64_t seed) {
  return std::make_unique<Linearized>(problem, columns, seed);
}

}  // namespace wagner
