// Integers of a few 64-bit limbs, for scalar kernels.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "curves/words.hpp"

namespace wagner::curves {

template <size_t N>
using Limbs = std::array<uint64_t, N>;

struct WideWord {
  uint64_t low, high;
};

// GCC moves 128-bit integers and carries through memory, which doubles the instructions of a step.
// So on x86-64 these functions spell out instructions that every such processor has.
[[gnu::always_inline]] inline WideWord wide_product(uint64_t a, uint64_t b) {
#if defined(__x86_64__)
  WideWord product;
  asm("mulq %3" : "=a"(product.low), "=d"(product.high) : "%0"(a), "rm"(b) : "cc");
  return product;
#else
  const __uint128_t product = static_cast<__uint128_t>(a) * b;
  return {static_cast<uint64_t>(product), static_cast<uint64_t>(product >> 64)};
#endif
}

// A sum of double words.
struct Accumulator {
  uint64_t low = 0, middle = 0, high = 0;

  [[gnu::always_inline]] void add(WideWord term) {
#if defined(__x86_64__)
    asm("addq %3, %0; adcq %4, %1; adcq $0, %2"
        : "+&r"(low), "+r"(middle), "+r"(high)
        : "rme"(term.low), "rme"(term.high)
        : "cc");
#else
    const bool carry = __builtin_add_overflow(low, term.low, &low);
    high += __builtin_add_overflow(middle, term.high, &middle);
    high += __builtin_add_overflow(middle, carry, &middle);
#endif
  }

  [[gnu::always_inline]] uint64_t shift_out() {
    const uint64_t word = low;
    *this = {middle, high, 0};
    return word;
  }
};

// a -= b, modulo 2^(64 N). Returns the borrow.
template <size_t N>
[[gnu::always_inline]] inline bool subtract_from(Limbs<N>& a, const Limbs<N>& b) {
  bool borrow = false;
#if defined(__x86_64__)
  if constexpr (N == 2) {
    asm("subq %3, %0; sbbq %4, %1"
        : "+&r"(a[0]), "+r"(a[1]), "=@ccc"(borrow)
        : "rme"(b[0]), "rme"(b[1]));
    return borrow;
  }
#endif
  WAGNER_UNROLL for (size_t i = 0; i < N; ++i) {
    const bool first = __builtin_sub_overflow(a[i], b[i], &a[i]);
    borrow = first | __builtin_sub_overflow(a[i], uint64_t{borrow}, &a[i]);
  }
  return borrow;
}

// a += b, modulo 2^(64 N). Returns the carry.
template <size_t N>
[[gnu::always_inline]] inline bool add_to(Limbs<N>& a, const Limbs<N>& b) {
  bool carry = false;
#if defined(__x86_64__)
  if constexpr (N == 2) {
    asm("addq %3, %0; adcq %4, %1"
        : "+&r"(a[0]), "+r"(a[1]), "=@ccc"(carry)
        : "rme"(b[0]), "rme"(b[1]));
    return carry;
  }
#endif
  WAGNER_UNROLL for (size_t i = 0; i < N; ++i) {
    const bool first = __builtin_add_overflow(a[i], b[i], &a[i]);
    carry = first | __builtin_add_overflow(a[i], uint64_t{carry}, &a[i]);
  }
  return carry;
}

// The lowest `Count` limbs of a product, one column at a time.
template <size_t Count, size_t N>
[[gnu::always_inline]] inline Limbs<Count> product_columns(const Limbs<N>& a, const Limbs<N>& b) {
  Limbs<Count> product;
  const WideWord first = wide_product(a[0], b[0]);
  product[0] = first.low;
  Accumulator column{first.high};
  WAGNER_UNROLL for (size_t k = 1; k < Count; ++k) {
    WAGNER_UNROLL for (size_t i = 0; i < N; ++i) {
      if (i > k || k - i >= N) continue;
      if (k + 1 == Count) {
        column.low += a[i] * b[k - i];
      } else {
        column.add(wide_product(a[i], b[k - i]));
      }
    }
    product[k] = column.shift_out();
  }
  return product;
}

// Comba's multiplier, for any processor and size.
struct Comba {
  template <size_t N>
  [[gnu::always_inline]] static Limbs<2 * N> product(const Limbs<N>& a, const Limbs<N>& b) {
    return product_columns<2 * N>(a, b);
  }
};

#if defined(__x86_64__)
// The schoolbook multiplier, one row at a time. It needs may_use_mulx().
struct MulxRows {
  [[gnu::always_inline]] static Limbs<4> product(const Limbs<2>& a, const Limbs<2>& b) {
    uint64_t limb0, limb1, limb2, limb3, low, high;
    asm("mulx %4, %0, %1; mulx %5, %3, %2; addq %3, %1; adcq $0, %2"
        : "=&r"(limb0), "=&r"(limb1), "=&r"(limb2), "=&r"(low)
        : "rm"(b[0]), "rm"(b[1]), "d"(a[0])
        : "cc");
    asm("mulx %5, %3, %4; addq %3, %0; adcq %4, %1;"
        "mulx %6, %3, %2; adcq $0, %2; addq %3, %1; adcq $0, %2"
        : "+&r"(limb1), "+&r"(limb2), "=&r"(limb3), "=&r"(low), "=&r"(high)
        : "rm"(b[0]), "rm"(b[1]), "d"(a[1])
        : "cc");
    return {limb0, limb1, limb2, limb3};
  }

  template <size_t N>
  [[gnu::always_inline]] static Limbs<2 * N> product(const Limbs<N>& a, const Limbs<N>& b) {
    Limbs<2 * N> sum{};
    WAGNER_UNROLL for (size_t i = 0; i < N; ++i) add_row(&sum[i], a[i], b);
    return sum;
  }

 private:
  // Both add a * b to the limbs at `sum`, and write one more. The low and the high words of the
  // products have a chain of carries each.
  [[gnu::always_inline]] static void add_row(uint64_t* sum, uint64_t a, const Limbs<3>& b) {
    uint64_t low, high;
    asm("xor %k3, %k3;"
        "mulx %7, %4, %5; adcx %4, %0; adox %5, %1;"
        "mulx %8, %4, %5; adcx %4, %1; adox %5, %2;"
        "mulx %9, %4, %5; adcx %4, %2; adox %5, %3; adcq $0, %3"
        : "+&r"(sum[0]), "+&r"(sum[1]), "+&r"(sum[2]), "=&r"(sum[3]), "=&r"(low), "=&r"(high)
        : "d"(a), "rm"(b[0]), "rm"(b[1]), "rm"(b[2])
        : "cc");
  }

  [[gnu::always_inline]] static void add_row(uint64_t* sum, uint64_t a, const Limbs<4>& b) {
    uint64_t low, high;
    asm("xor %k4, %k4;"
        "mulx %8, %5, %6; adcx %5, %0; adox %6, %1;"
        "mulx %9, %5, %6; adcx %5, %1; adox %6, %2;"
        "mulx %10, %5, %6; adcx %5, %2; adox %6, %3;"
        "mulx %11, %5, %6; adcx %5, %3; adox %6, %4; adcq $0, %4"
        : "+&r"(sum[0]), "+&r"(sum[1]), "+&r"(sum[2]), "+&r"(sum[3]), "=&r"(sum[4]), "=&r"(low),
          "=&r"(high)
        : "d"(a), "rm"(b[0]), "rm"(b[1]), "rm"(b[2]), "rm"(b[3])
        : "cc");
  }
};
#endif

}  // namespace wagner::curves
