#include "curves/factor.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace wagner::curves {
namespace {

// The x coordinate of a point on a Montgomery curve, as a fraction.
struct Ratio {
  Integer x, z;
};

// One attempt of Lenstra's method, on Suyama's curve for `sigma`.
class FactoringCurve {
 public:
  FactoringCurve(Integer modulus, unsigned sigma) : modulus_(std::move(modulus)) {
    const Integer u = Integer(sigma) * sigma - 5;
    const Integer v = 4 * sigma;
    point_ = {u * u * u % modulus_, v * v * v % modulus_};
    quarter_ = (v - u) * (v - u) * (v - u) * (3 * u + v) *
               inverse_modulo(16 * point_.x * v, modulus_) % modulus_;
  }

  // A divisor of the modulus, often a trivial one. `is_composite` reaches to the second bound.
  Integer attempt(unsigned first_bound, const std::vector<bool>& is_composite) {
    for (unsigned prime = 2; prime <= first_bound; ++prime) {
      if (is_composite[prime]) continue;
      for (uint64_t power = prime; power <= first_bound; power *= prime) {
        point_ = times(prime, point_);
      }
      // Stopping early keeps small factors from all turning up together.
      if (prime < 256 && gcd(point_.z, modulus_) != 1) break;
    }
    const Integer divisor = gcd(point_.z, modulus_);
    return divisor != 1 ? divisor : second_stage(is_composite);
  }

 private:
  // Covers one more prime, written as giant * stride ± baby.
  Integer second_stage(const std::vector<bool>& is_composite) const {
    constexpr unsigned stride = 210;
    std::vector<std::pair<unsigned, Ratio>> babies;
    for (unsigned baby = 1; baby < stride / 2; ++baby) {
      if (std::gcd(baby, stride) == 1) babies.emplace_back(baby, times(baby, point_));
    }
    const Ratio step = times(stride, point_);
    Ratio previous = step, giant = twice(step);
    Integer product = 1;
    for (size_t centre = size_t{2} * stride; centre + stride < is_composite.size();
         centre += stride) {
      for (const auto& [offset, baby] : babies) {
        if (is_composite[centre - offset] && is_composite[centre + offset]) continue;
        product = product * (giant.x * baby.z - baby.x * giant.z) % modulus_;
      }
      previous = std::exchange(giant, sum(giant, step, previous));
    }
    return gcd(product, modulus_);
  }

  Ratio twice(const Ratio& a) const {
    const Integer plus = (a.x + a.z) * (a.x + a.z) % modulus_;
    const Integer cross = 4 * a.x * a.z % modulus_;
    const Integer minus = plus - cross;
    return {plus * minus % modulus_, cross * (minus + quarter_ * cross) % modulus_};
  }

  Ratio sum(const Ratio& a, const Ratio& b, const Ratio& difference) const {
    const Integer even = a.x * b.x - a.z * b.z;
    const Integer odd = a.x * b.z - a.z * b.x;
    return {even * even * difference.z % modulus_, odd * odd * difference.x % modulus_};
  }

  Ratio times(unsigned scalar, const Ratio& a) const {
    Ratio low = a, high = twice(a);
    for (int bit = bit_length(scalar) - 2; bit >= 0; --bit) {
      const bool set = (scalar >> bit & 1) != 0;
      (set ? low : high) = sum(low, high, a);
      (set ? high : low) = twice(set ? high : low);
    }
    return low;
  }

  Integer modulus_;
  Integer quarter_;  // (A + 2) / 4
  Ratio point_;
};

std::vector<bool> sieve(size_t limit) {
  std::vector<bool> is_composite(limit);
  for (size_t prime = 2; prime * prime < limit; ++prime) {
    if (is_composite[prime]) continue;
    for (size_t multiple = prime * prime; multiple < limit; multiple += prime) {
      is_composite[multiple] = true;
    }
  }
  return is_composite;
}

// A proper divisor of a composite value, or 1.
Integer proper_divisor(const Integer& value, const std::vector<Integer>& hints) {
  for (const Integer& hint : hints) {
    const Integer divisor = gcd(hint, value);
    if (divisor != 1 && divisor != value) return divisor;
  }
  for (unsigned divisor = 2; divisor < 1 << 16; ++divisor) {
    if (mpz_divisible_ui_p(value.get_mpz_t(), divisor) != 0) return divisor;
  }
  for (int exponent = 2; exponent * 16 <= bit_length(value); ++exponent) {
    Integer root;
    if (mpz_root(root.get_mpz_t(), value.get_mpz_t(), exponent) != 0) return root;
  }
  unsigned sigma = 6;
  for (const auto& [bound, curves] : {std::pair{200U, 20}, {2000U, 40}, {11000U, 200}}) {
    const std::vector<bool> is_composite = sieve(size_t{60} * bound);
    for (int curve = 0; curve < curves; ++curve) {
      const Integer divisor = FactoringCurve(value, sigma++).attempt(bound, is_composite);
      if (divisor != 1 && divisor != value) return divisor;
    }
  }
  return 1;
}

}  // namespace

Integer PrimePower::value() const {
  Integer power;
  mpz_pow_ui(power.get_mpz_t(), prime.get_mpz_t(), exponent);
  return power;
}

Factors factor(const Integer& value, const std::vector<Integer>& hints) {
  Factors factors;
  std::vector<Integer> primes, open;
  if (value > 1) open.push_back(value);
  while (!open.empty()) {
    const Integer part = open.back();
    open.pop_back();
    if (is_prime(part)) {
      primes.push_back(part);
    } else if (const Integer divisor = proper_divisor(part, hints); divisor == 1) {
      factors.rest *= part;
    } else {
      open.insert(open.end(), {divisor, part / divisor});
    }
  }
  std::sort(primes.begin(), primes.end());
  for (const Integer& prime : primes) {
    if (factors.powers.empty() || factors.powers.back().prime != prime) {
      factors.powers.push_back({prime, 0});
    }
    ++factors.powers.back().exponent;
  }
  return factors;
}

}  // namespace wagner::curves
