#include "curves/integer.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace wagner::curves {

static_assert(GMP_NUMB_BITS == 64);

std::optional<Integer> parse_integer(std::string_view text) {
  const std::string lowered = lower_case(trim(text));
  std::string_view digits = lowered;
  const bool negative = digits.starts_with('-');
  if (negative) digits.remove_prefix(1);
  const int base = digits.starts_with("0x") ? 16 : 10;
  if (base == 16) digits.remove_prefix(2);
  const auto is_digit = [&](char digit) {
    return hex_digit(digit) >= 0 && hex_digit(digit) < base;
  };
  if (digits.empty() || !std::ranges::all_of(digits, is_digit)) return std::nullopt;
  const Integer value(std::string(digits), base);
  return negative ? Integer(-value) : value;
}

std::string hex_text(const Integer& value) {
  return "0x" + value.get_str(16);
}

Words to_words(const Integer& value) {
  Words words;
  for (size_t i = 0; i < words.size(); ++i) words[i] = mpz_getlimbn(value.get_mpz_t(), i);
  return words;
}

Integer from_words(const Words& words) {
  Integer value;
  std::ranges::copy(words, mpz_limbs_write(value.get_mpz_t(), words.size()));
  mpz_limbs_finish(value.get_mpz_t(), words.size());
  return value;
}

int bit_length(const Integer& value) {
  return value == 0 ? 0 : static_cast<int>(mpz_sizeinbase(value.get_mpz_t(), 2));
}

bool is_prime(const Integer& value) {
  return value > 1 && mpz_probab_prime_p(value.get_mpz_t(), 30) != 0;
}

Integer residue(const Integer& value, const Integer& modulus) {
  Integer result;
  mpz_mod(result.get_mpz_t(), value.get_mpz_t(), modulus.get_mpz_t());
  return result;
}

Integer inverse_modulo(const Integer& value, const Integer& modulus) {
  Integer result;
  if (mpz_invert(result.get_mpz_t(), value.get_mpz_t(), modulus.get_mpz_t()) == 0) result = 0;
  return result;
}

Integer power_modulo(const Integer& base, const Integer& exponent, const Integer& modulus) {
  Integer result;
  mpz_powm(result.get_mpz_t(), base.get_mpz_t(), exponent.get_mpz_t(), modulus.get_mpz_t());
  return result;
}

Integer random_below(Random& random, const Integer& limit) {
  // A spare word makes the bias negligible.
  Integer value = random.next();
  for (int bits = 0; bits < bit_length(limit); bits += 64) value = (value << 64) + random.next();
  return value % limit;
}

}  // namespace wagner::curves
