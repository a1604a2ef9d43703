// Cycles for one product by each multiplier. Those marked * are the ones that src/ uses.
#include <gmp.h>

#include "contest.hpp"
#include "curves/isa.hpp"
#include "curves/limbs.hpp"

namespace wagner::bench {
namespace {

using curves::Limbs;
using curves::Polynomial;

struct Gmp {
  template <size_t N>
  static Limbs<2 * N> product(const Limbs<N>& a, const Limbs<N>& b) {
    Limbs<2 * N> result;
    mpn_mul_n(result.data(), a.data(), b.data(), N);
    return result;
  }
};

struct Schoolbook {
  template <size_t N>
  static Limbs<2 * N> product(const Limbs<N>& a, const Limbs<N>& b) {
    Limbs<2 * N> result{};
    WAGNER_UNROLL for (size_t i = 0; i < N; ++i) {
      uint64_t carry = 0;
      WAGNER_UNROLL for (size_t j = 0; j < N; ++j) {
        const curves::WideWord term = curves::wide_product(a[i], b[j]);
        Limbs<2> sum{term.low, term.high};
        if (i > 0) curves::add_to(sum, {result[i + j], 0});
        if (j > 0) curves::add_to(sum, {carry, 0});
        result[i + j] = sum[0];
        carry = sum[1];
      }
      result[i + N] = carry;
    }
    return result;
  }
};

template <typename Multiplier, size_t N>
void enter_integers(Contest& contest, const std::string& name) {
  Random random(1);
  std::vector<Limbs<N>> factors(batch_products + 1);
  for (Limbs<N>& factor : factors) std::ranges::generate(factor, [&] { return random.next(); });
  std::vector<Limbs<2 * N>> products(batch_products);
  const auto batch = [in = factors.data(), out = products.data()] {
    for (size_t i = 0; i < batch_products; ++i) out[i] = Multiplier::product(in[i], in[i + 1]);
  };
  contest.enter(name, batch, [&] {
    for (size_t i = 0; i < batch_products; ++i) {
      if (products[i] != Gmp::product(factors[i], factors[i + 1])) return false;
    }
    return true;
  });
}

template <size_t N>
void compare_integers() {
  Contest contest(fmt::format("Integers of {} bits, unreduced", 64 * N));
  enter_integers<Gmp, N>(contest, "GMP's mpn_mul_n");
  enter_integers<Schoolbook, N>(contest, "schoolbook");
  enter_integers<curves::Comba, N>(contest, "Comba * (portable)");
#if defined(__x86_64__)
  if (curves::may_use_mulx()) enter_integers<curves::MulxRows, N>(contest, "schoolbook on mulx *");
#endif
}

Polynomial product_by_bits(const curves::BinaryField& field, const Polynomial& a,
                           const Polynomial& b) {
  const auto times_bit = [](const Polynomial& term, uint64_t bit) {
    return Polynomial{term.low & -bit, term.middle & -bit, term.high & -bit};
  };
  const curves::Words digits = b.words();
  Polynomial product;
  for (int bit = 130; bit >= 0; --bit) {
    product = product << 1 ^ times_bit(a, digits[bit / 64] >> bit % 64 & 1);
    product ^= times_bit(field.modulus(), product.high >> 3);
  }
  return product;
}

void compare_binary() {
  BinaryBatch batch{curves::BinaryField(Polynomial::with_terms({131, 13, 2, 1, 0}))};
  for (Random random(2); batch.a.size() < batch_products;) {
    batch.a.push_back({random.next(), random.next(), random.below(8)});
    batch.b.push_back({random.next(), random.next(), random.below(8)});
    batch.products.push_back(batch.field.multiply(batch.a.back(), batch.b.back()));
  }
  Contest contest("GF(2^131), reduced");
  const auto enter = [&](const std::string& name, const auto& multiply) {
    std::vector<Polynomial> products(batch_products);
    contest.enter(
        name, [&] { std::ranges::transform(batch.a, batch.b, products.begin(), multiply); },
        [&] { return products == batch.products; });
  };
  enter("shift and XOR, by bits",
        [&](const auto& a, const auto& b) { return product_by_bits(batch.field, a, b); });
  enter("shift and XOR, by 4 bits * (portable)",
        [&](const auto& a, const auto& b) { return batch.field.multiply(a, b); });
#if defined(__x86_64__)
  if (curves::may_use_carryless()) enter_vector_multipliers(contest, batch);
#endif
}

}  // namespace
}  // namespace wagner::bench

int main() {  // NOLINT(bugprone-exception-escape)
  wagner::bench::compare_integers<2>();
  wagner::bench::compare_integers<3>();
  wagner::bench::compare_integers<4>();
  wagner::bench::compare_binary();
}
