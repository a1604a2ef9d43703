#include <gmpxx.h>
#include <gtest/gtest.h>

#include "base/random.hpp"
#include "problems/linear_algebra.hpp"

namespace wagner {
namespace {

constexpr int all_bits = 64 * Wide::size;

mpz_class as_number(const Wide& value) {
  return mpz_class(value.hex(all_bits), 16);
}

Wide random_wide(Random& random, int bits) {
  Wide value;
  for (uint64_t& word : value.words) word = random.below(4) == 0 ? -random.below(2) : random.next();
  return value.low(bits);
}

TEST(Wide, AgreesWithGmp) {
  const mpz_class mask = (mpz_class(1) << all_bits) - 1;
  Random random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    const Wide first = random_wide(random, static_cast<int>(random.below(all_bits + 1)));
    const Wide second = random_wide(random, static_cast<int>(random.below(all_bits + 1)));
    const int shift = static_cast<int>(random.below(all_bits));
    ASSERT_EQ(as_number(first + second), (as_number(first) + as_number(second)) & mask);
    ASSERT_EQ(as_number(first - second), (as_number(first) - as_number(second)) & mask);
    ASSERT_EQ(as_number(first << shift), (as_number(first) << shift) & mask);
    ASSERT_EQ(as_number(first >> shift), as_number(first) >> shift);
    ASSERT_EQ(first < second, as_number(first) < as_number(second));
    Wide parsed;
    const HexFault fault =
        parse_hex("0X" + as_number(first).get_str(-16), shift + 1, parsed.words.data());
    ASSERT_EQ(fault, first.bit_width() > shift + 1 ? HexFault::too_wide : HexFault::none);
    ASSERT_TRUE(fault == HexFault::too_wide || parsed == first);
  }
}

TEST(Basis, GivesEachVectorThatWasAddedAUnitCoordinate) {
  Random random(2);
  for (const int bits : {1, 9, 64, 130}) {
    Basis basis;
    std::vector<Wide> added;
    for (int draw = 0; draw < bits / 2 + 1; ++draw) {
      const Wide vector = random_wide(random, bits);
      if (basis.add(vector)) added.push_back(vector);
    }
    EXPECT_TRUE(added.size() < 2 || !basis.add(added[0] ^ added[1]));
    const LinearMap coordinates(basis.complete(bits), bits);
    EXPECT_EQ(basis.size(), bits);
    for (int number = 0; number < std::ssize(added); ++number)
      EXPECT_TRUE(coordinates(added[number]) == Wide::of(1) << number);
  }
}

}  // namespace
}  // namespace wagner
