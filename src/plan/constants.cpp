#include "plan/constants.hpp"

#include <algorithm>
#include <climits>

#include "base/random.hpp"

namespace wagner {
namespace {

constexpr int countable_bits = 62;

// A bijection of numbers of `bits` bits.
uint64_t permute(uint64_t number, int bits, Random random) {
  for (int turn = 0; turn < 3; ++turn) {
    number = (number * (random.next() | 1) + random.next()) & low_mask(bits);
    number ^= number >> (bits / 2 + 1);
  }
  return number;
}

uint64_t absorb(uint64_t hash, uint64_t word) {
  return mix(hash + 0x9e3779b97f4a7c15 + mix(word));
}

}  // namespace

// Hands out bits: of a permuted counter where they can be counted, and random ones otherwise.
class ConstantSpace::Bits {
 public:
  explicit Bits(Random random) : random_(random) {}
  Bits(uint64_t counter, int bits, uint64_t seed) : random_(seed, counter) {
    if (bits <= countable_bits) counted_ = permute(counter, bits, Random(seed));
  }

  Wide take(int bits) {
    Wide taken;
    if (counted_) {
      taken.words[0] = *counted_ & low_mask(bits);
      *counted_ >>= bits;
      return taken;
    }
    for (size_t word = 0; word < words_for(bits); ++word) taken.words[word] = random_.next();
    return taken.low(bits);
  }

 private:
  Random random_;
  std::optional<uint64_t> counted_;
};

ConstantSpace::ConstantSpace(const Plan& plan, const Shape& shape)
    : plan_(plan),
      shape_(shape),
      floor_(plan.lists.size()),
      round_start_(plan.lists.size()),
      varies_at_(plan.lists.size()) {
  if (shape.height > 0) return;
  for (int list = 0; list <= plan.root(); ++list) {
    const List& node = plan.lists[list];
    if (!node.is_leaf()) {
      floor_[list] =
          std::min({floor_[node.left], floor_[node.right],
                    plan.lists[node.left].zero_bits + unvaried_key_bits(plan.key_bits(list))});
    }
    if (node.keep == Keep::kept) floor_[list] = INT_MAX;
  }
  std::vector<bool> is_setup(plan.lists.size());
  for (int list = plan.root(); list >= 0; --list) {
    const List& node = plan.lists[list];
    if (node.is_leaf()) continue;
    const bool fixed = is_setup[list] || node.keep == Keep::kept;
    is_setup[node.left] = is_setup[node.right] = fixed;
    const int bits = plan.lists[node.left].zero_bits;
    round_start_[list] =
        fixed ? bits : std::min(bits, std::max(floor_[node.left], floor_[node.right]));
    epoch_bits_ += round_start_[list];
    round_bits_ += bits - round_start_[list];
    if (round_start_[list] == bits) continue;
    varies_at_[landing(node.left).first] = varies_at_[landing(node.right).first] = true;
  }
}

std::pair<int, bool> ConstantSpace::landing(int list) const {
  bool negated = false;
  while (!plan_.lists[list].is_leaf()) {
    const List& node = plan_.lists[list];
    if (floor_[node.left] == floor_[list]) {
      list = node.left;
    } else if (floor_[node.right] == floor_[list]) {
      list = node.right;
      negated = !negated;
    } else {
      break;
    }
  }
  return {list, negated};
}

std::optional<uint64_t> ConstantSpace::rounds() const {
  if (bits() > countable_bits || shape_.instances > uint64_t{1} << (countable_bits - bits()))
    return {};
  return shape_.instances << bits();
}

Constants ConstantSpace::of_round(const Problem& problem, uint64_t seed, uint64_t round) const {
  const auto above = [&](int bits) { return bits >= 64 ? 0 : round >> bits; };
  const uint64_t epoch = above(round_bits_) & low_mask(epoch_bits_);
  const uint64_t within = round & low_mask(round_bits_);
  Constants constants = assign(problem, above(bits()), Bits(epoch, epoch_bits_, absorb(seed, 0)),
                               Bits(within, round_bits_, absorb(seed, 1 + epoch)));
  constants.round = round;
  constants.epoch_start = round - within;
  return constants;
}

Constants ConstantSpace::of_stream(const Problem& problem, uint64_t seed, uint64_t stream) const {
  return assign(problem, 0, Bits(Random(absorb(seed, 0), stream)),
                Bits(Random(absorb(seed, 1), stream)));
}

Constants ConstantSpace::assign(const Problem& problem, uint64_t instance, Bits epoch,
                                Bits round) const {
  Constants constants{.instance = instance,
                      .lists = std::vector<ListConstants>(plan_.lists.size())};
  auto& lists = constants.lists;
  const auto combine = [&](const Wide& first, const Wide& second, bool minus) {
    if (shape_.group == Group::exclusive_or) return first ^ second;
    return minus ? first - second : first + second;
  };
  const auto subtract_in_leaf = [&](int list, const Wide& value) {
    while (!plan_.lists[list].is_leaf()) list = plan_.lists[list].left;
    lists[list].added = combine(lists[list].added, value, true);
  };
  subtract_in_leaf(plan_.root(), problem.target(instance));
  for (int list = plan_.root(); list >= 0 && shape_.height == 0; --list) {
    const List& node = plan_.lists[list];
    if (node.is_leaf()) continue;
    lists[node.left].negated = lists[list].negated;
    if (!node.joins_itself()) lists[node.right].negated = !lists[list].negated;
    const int start = round_start_[list];
    const int varied = plan_.lists[node.left].zero_bits - start;
    const Wide of_epoch = epoch.take(start);
    const Wide of_round = round.take(varied) << start;
    for (const int child : {node.left, node.right}) {
      subtract_in_leaf(child, of_epoch);
      if (varied > 0) {
        const auto [target, negated] = landing(child);
        lists[target].added = combine(lists[target].added, of_round, !negated);
      }
      if (node.joins_itself()) break;
    }
  }
  for (int list = 0; list <= plan_.root(); ++list) {
    const List& node = plan_.lists[list];
    ListConstants& own = lists[list];
    own.offset = own.added = own.added.low(shape_.bits);
    own.tag = absorb(instance, list);
    for (size_t word = 0; word < words_for(shape_.bits); ++word)
      own.tag = absorb(own.tag, own.added.words[word]);
    if (node.is_leaf()) continue;
    own.offset =
        combine(combine(own.added, lists[node.left].offset, false), lists[node.right].offset, true);
    own.tag = absorb(absorb(own.tag, lists[node.left].tag), lists[node.right].tag);
  }
  return constants;
}

}  // namespace wagner
