#include "problems/list_sum.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>

#include "base/random.hpp"
#include "problems/linear_algebra.hpp"
#include "problems/thinned_list.hpp"

namespace wagner {
namespace {

// Looking for repeats costs a few megabytes and milliseconds at most.
constexpr size_t most_thinned_entries = 1 << 15;
constexpr size_t thinned_words = 1 << 18;
constexpr size_t rank_sample = 512;

double to_double(const Wide& value) {
  const int dropped = std::max(0, value.bit_width() - 64);
  return std::ldexp(static_cast<double>(value.window(dropped)), dropped);
}

// A sum modulo q is searched as an integer sum: instance j aims at target + j q, for a j below k.
class ListSumProblem : public Problem {
 public:
  explicit ListSumProblem(ListSum sum) : sum_(std::move(sum)) {
    if (sum_.thins_repeats) thin_lists();
    for (size_t list = 0; list < sum_.lists.size(); ++list)
      shape_.blocks.push_back({searched(list).size(), 1});
    shape_.bits = sum_.bits;
    shape_.group = sum_.group;
    shape_.distinct = sum_.distinct;
    shape_.value_ns = sum_.lists[0]->value_ns();
    shape_.memory_bytes = sum_.memory_bytes;
    if (sum_.modulus) order_multiples(*sum_.modulus);
    if (sum_.may_lack_rank) put_span_first();
  }

  const Shape& shape() const override { return shape_; }
  std::vector<InputFile> inputs() const override { return sum_.inputs; }

  std::string title() const override {
    const std::string entries =
        sum_.distinct ? fmt::format("{} different entries of one list", sum_.lists.size())
                      : fmt::format("one entry from each of {} lists", sum_.lists.size());
    if (sum_.group == Group::exclusive_or) {
      return fmt::format("{} whose {}-bit XOR is {}", entries, sum_.bits,
                         sum_.target.hex(sum_.bits));
    }
    return fmt::format(
        "{} whose sum is 0x{} modulo {}", entries, sum_.target.hex(sum_.bits),
        sum_.modulus ? "0x" + sum_.modulus->hex(sum_.bits) : fmt::format("2^{}", sum_.bits));
  }

  void values(uint64_t /*instance*/, size_t block, std::span<const uint64_t> indices,
              uint64_t* words) const override {
    searched(block).values(indices, words);
    const size_t narrow = words_for(sum_.bits);
    for (uint64_t* value = words; map_ && value != words + indices.size() * narrow;
         value += narrow) {
      std::array<uint64_t, Wide::size> plain;
      std::copy_n(value, narrow, plain.begin());
      map_->apply(plain.data(), value);
    }
    if (narrow == words_for(shape_.bits)) return;
    // The room for carries takes one more word.
    for (size_t at = indices.size(); at-- > 0;) {
      uint64_t* end = words + (at + 1) * (narrow + 1) - 1;
      std::copy_backward(words + at * narrow, words + (at + 1) * narrow, end);
      *end = 0;
    }
  }

  Wide target(uint64_t instance) const override {
    Wide target = sum_.target;
    if (!sum_.modulus) return map_ ? (*map_)(target) : target;
    for (size_t count = 0; count < multiples_[instance]; ++count) target = target + *sum_.modulus;
    return target;
  }

  std::optional<Solution> solution_of(uint64_t /*instance*/,
                                      std::span<const Pick> picks) const override {
    std::optional<Solution> solution = Problem::solution_of(0, picks);
    if (!solution) return solution;
    for (size_t list = 0; list < thinned_.size(); ++list) {
      if (thinned_[list])
        solution->positions[list] = thinned_[list]->origin(solution->positions[list]);
    }
    if (!sum_.distinct) return solution;
    std::ranges::sort(solution->positions);
    if (std::ranges::adjacent_find(solution->positions) != solution->positions.end())
      return std::nullopt;
    return solution;
  }

  Verdict verify(const Solution& solution) const override {
    if (solution.positions.size() != sum_.lists.size()) {
      return Verdict::failed(fmt::format("there are {} positions, and a solution has {}",
                                         solution.positions.size(), sum_.lists.size()));
    }
    Wide total;
    for (size_t list = 0; list < sum_.lists.size(); ++list) {
      const uint64_t position = solution.positions[list];
      if (position >= sum_.lists[list]->size()) {
        return Verdict::failed(
            fmt::format("position {} is out of range: list {} has entries 0 to {}", position, list,
                        sum_.lists[list]->size() - 1));
      }
      if (sum_.distinct && std::ranges::count(solution.positions, position) > 1) {
        return Verdict::failed(fmt::format("entry {} is used twice", position));
      }
      total = add(total, entry(list, position));
    }
    if (total == sum_.target) return Verdict::proved(title());
    return Verdict::failed(fmt::format("the entries sum to {}, not to the target {}",
                                       total.hex(sum_.bits), sum_.target.hex(sum_.bits)));
  }

  Details details(const Solution& solution) const override {
    Details details;
    for (size_t list = 0; list < sum_.lists.size(); ++list) {
      details.values.push_back(entry(list, solution.positions[list]).hex(sum_.bits));
    }
    return details;
  }

 private:
  void thin_lists() {
    const size_t count = sum_.lists.size();
    const size_t words = words_for(sum_.bits);
    for (size_t list = 0; list < count; ++list) {
      if (list > 0 && sum_.lists[list] == sum_.lists[0]) {
        thinned_.push_back(thinned_[0]);
      } else {
        thinned_.push_back(
            ThinnedList::of(*sum_.lists[list], words, sum_.distinct ? count : 1,
                            std::min(most_thinned_entries, thinned_words / count / words)));
      }
    }
  }

  // The span is judged from a sample. A poor one spoils the prediction, and loses no solution.
  void put_span_first() {
    Basis basis;
    size_t differences = 0;
    const uint64_t wanted = (2 * sum_.bits + rank_sample) / sum_.lists.size() + 1;
    for (size_t list = 0; list < sum_.lists.size(); ++list) {
      const Wide first = entry(list, 0);
      const uint64_t size = sum_.lists[list]->size();
      const uint64_t count = std::min(size - 1, wanted);
      for (uint64_t draw = 0; draw < count && basis.size() < sum_.bits; ++draw, ++differences) {
        basis.add(entry(list, count == size - 1 ? draw + 1 : mix(draw + 1) % size) ^ first);
      }
    }
    // Short lists of wide values lack rank only because they are short.
    if (basis.size() == sum_.bits || differences < 2 * static_cast<size_t>(basis.size()) + 16)
      return;
    shape_.uniform_bits = basis.size();
    map_.emplace(span_first_images(basis, sum_.bits), sum_.bits);
  }

  const ValueList& searched(size_t list) const {
    return thinned_.empty() || !thinned_[list] ? *sum_.lists[list] : *thinned_[list];
  }

  Wide entry(size_t list, uint64_t position) const {
    Wide value;
    sum_.lists[list]->values({&position, 1}, value.words.data());
    return value;
  }

  Wide add(const Wide& first, const Wide& second) const {
    if (sum_.group == Group::exclusive_or) return first ^ second;
    const Wide total = first + second;
    if (!sum_.modulus) return total.low(sum_.bits);
    return total < *sum_.modulus ? total : total - *sum_.modulus;
  }

  // A sum of k uniform values is nearly normal, so the multiples nearest to k / 2 come first.
  void order_multiples(const Wide& modulus) {
    const size_t count = sum_.lists.size();
    const double middle =
        static_cast<double>(count) / 2 - to_double(sum_.target) / to_double(modulus);
    const auto distance = [&](size_t multiple) {
      return std::abs(static_cast<double>(multiple) - middle);
    };
    multiples_.resize(count);
    std::iota(multiples_.begin(), multiples_.end(), 0);
    std::ranges::stable_sort(multiples_, {}, distance);
    const double variance = static_cast<double>(count) / 12;
    const double density = std::exp(-std::pow(distance(multiples_[0]), 2) / (2 * variance)) /
                           std::sqrt(2 * std::numbers::pi * variance);
    shape_.bits += static_cast<int>(std::bit_width(count - 1));
    shape_.uniform_bits = std::log2(to_double(modulus) / density);
    shape_.instances = count;
  }

  ListSum sum_;
  Shape shape_;
  std::vector<std::shared_ptr<const ThinnedList>> thinned_;
  std::optional<LinearMap> map_;
  std::vector<size_t> multiples_;
};

}  // namespace

std::unique_ptr<Problem> list_sum_problem(ListSum sum) {
  return std::make_unique<ListSumProblem>(std::move(sum));
}

}  // namespace wagner
