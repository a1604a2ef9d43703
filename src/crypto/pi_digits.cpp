#include <mpfr.h>

#include <string>

#include "crypto/pi_stream.hpp"

namespace wagner {

std::vector<uint8_t> compute_pi_stream(uint64_t bytes) {
  // Truncation reaches a wanted digit only if all the spare ones are zero, which no known stretch
  // of pi comes near.
  constexpr uint64_t spare_digits = 40;
  const uint64_t digits = 1 + 8 * bytes + spare_digits;
  mpfr_t pi;
  mpfr_init2(pi, static_cast<mpfr_prec_t>(digits * 3322 / 1000 + 64));
  mpfr_const_pi(pi, MPFR_RNDZ);
  std::string text(digits + 2, '\0');
  mpfr_exp_t exponent = 0;
  mpfr_get_str(text.data(), &exponent, 10, digits, pi, MPFR_RNDZ);
  mpfr_clear(pi);
  mpfr_free_cache();

  std::vector<uint8_t> stream(bytes);
  for (uint64_t digit = 0; digit < 8 * bytes; ++digit) {
    stream[digit / 8] |= ((text[1 + digit] - '0') & 1) << (7 - digit % 8);
  }
  return stream;
}

}  // namespace wagner
