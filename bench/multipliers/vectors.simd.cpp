#if defined(__x86_64__)
#include <hwy/base.h>
#include <immintrin.h>

#include "contest.hpp"
#include "curves/isa.hpp"
#include "curves/word_ring.hpp"

HWY_PUSH_ATTRIBUTES("avx2,pclmul")
#include "curves/carryless_rings.hpp"

namespace wagner::bench {
namespace {

using curves::Blocks;
using curves::Polynomial;

constexpr size_t degree = 131;

// Vector i holds coefficient i of 256 polynomials. Writes 2 N - 1 vectors, by Karatsuba's method.
template <size_t N>
HWY_NOINLINE void bitsliced_product(const Blocks* __restrict a, const Blocks* __restrict b,
                                    Blocks* __restrict product) {
  if constexpr (N <= 9) {
    WAGNER_UNROLL for (size_t k = 0; k < 2 * N - 1; ++k) {
      Blocks sum{};
      WAGNER_UNROLL for (size_t i = 0; i < N; ++i) {
        if (i <= k && k - i < N) sum ^= a[i] & b[k - i];
      }
      product[k] = sum;
    }
  } else {
    constexpr size_t low = (N + 1) / 2, high = N - low;
    std::array<Blocks, low> a_sum, b_sum;
    for (size_t i = 0; i < low; ++i) {
      a_sum[i] = i < high ? a[i] ^ a[low + i] : a[i];
      b_sum[i] = i < high ? b[i] ^ b[low + i] : b[i];
    }
    std::array<Blocks, 2 * low - 1> cross;
    bitsliced_product<low>(a_sum.data(), b_sum.data(), cross.data());
    bitsliced_product<low>(a, b, product);
    product[2 * low - 1] = Blocks{};
    bitsliced_product<high>(a + low, b + low, product + 2 * low);
    for (size_t i = 0; i < cross.size(); ++i) {
      cross[i] ^= i < 2 * high - 1 ? product[i] ^ product[2 * low + i] : product[i];
    }
    for (size_t i = 0; i < cross.size(); ++i) product[low + i] ^= cross[i];
  }
}

class Bitsliced {
 public:
  explicit Bitsliced(const BinaryBatch& batch) {
    for (size_t lane = 0; lane < batch_products; ++lane) {
      for (size_t i = 0; i < degree; ++i) {
        a_[i][lane / 64] |= uint64_t{batch.a[lane].bit(static_cast<int>(i))} << lane % 64;
        b_[i][lane / 64] |= uint64_t{batch.b[lane].bit(static_cast<int>(i))} << lane % 64;
      }
    }
  }

  void multiply() {
    bitsliced_product<degree>(a_.data(), b_.data(), product_.data());
    for (size_t i = product_.size(); i-- > degree;) {
      for (const size_t exponent : {13, 2, 1, 0}) product_[i - degree + exponent] ^= product_[i];
    }
  }

  Polynomial product(size_t lane) const {
    Polynomial result;
    for (size_t i = degree; i-- > 0;) {
      result = result << 1 ^ Polynomial { product_[i][lane / 64] >> lane % 64 & 1 };
    }
    return result;
  }

 private:
  alignas(sizeof(Blocks)) std::array<Blocks, degree> a_{}, b_{};
  alignas(sizeof(Blocks)) std::array<Blocks, 2 * degree - 1> product_{};
};

template <typename Multiplier>
class CarrylessWords {
 public:
  explicit CarrylessWords(const BinaryBatch& batch)
      : words_(curves::find_word_ring(batch.field).value()), ring_(words_.tail) {
    for (size_t lane = 0; lane < batch_products; ++lane) {
      a_[lane / 2].set(lane % 2, words_.from_field(batch.a[lane]));
      b_[lane / 2].set(lane % 2, words_.from_field(batch.b[lane]));
    }
  }

  void multiply() {
    for (size_t i = 0; i < a_.size(); ++i) products_[i] = ring_.multiply(a_[i], b_[i]);
  }

  Polynomial product(size_t lane) const {
    return words_.to_field(products_[lane / 2].get(lane % 2));
  }

 private:
  using Ring = curves::Ring136<Multiplier>;
  curves::WordRing words_;
  Ring ring_;
  std::array<typename Ring::Element, batch_products / 2> a_{}, b_{}, products_{};
};

}  // namespace
}  // namespace wagner::bench
HWY_POP_ATTRIBUTES

namespace wagner::bench {
namespace {

template <typename Multiplier>
void enter_vectors(Contest& contest, const std::string& name, const BinaryBatch& batch) {
  Multiplier multiplier(batch);
  const auto is_right = [&] {
    for (size_t lane = 0; lane < batch_products; ++lane) {
      if (multiplier.product(lane) != batch.products[lane]) return false;
    }
    return true;
  };
  contest.enter(name, [&] { multiplier.multiply(); }, is_right);
}

}  // namespace

void enter_vector_multipliers(Contest& contest, const BinaryBatch& batch) {
  enter_vectors<Bitsliced>(contest, "bitsliced Karatsuba on AVX2", batch);
  enter_vectors<CarrylessWords<curves::NarrowCarryless>>(contest, "carry-less, PCLMULQDQ *", batch);
  if (curves::may_use_wide_carryless()) {
    enter_vectors<CarrylessWords<curves::WideCarryless>>(contest, "carry-less, VPCLMULQDQ *",
                                                         batch);
  }
}

}  // namespace wagner::bench
#endif
