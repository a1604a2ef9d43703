// Integers of any size, from GMP.
#pragma once

#include <gmpxx.h>

#include <optional>
#include <string>
#include <string_view>

#include "base/random.hpp"
#include "curves/words.hpp"

namespace wagner::curves {

using Integer = mpz_class;

// Decimal, or hex after "0x", with an optional minus sign.
std::optional<Integer> parse_integer(std::string_view text);
std::string hex_text(const Integer& value);

// The low 256 bits of a value that is not negative.
Words to_words(const Integer& value);
Integer from_words(const Words& words);

int bit_length(const Integer& value);
bool is_prime(const Integer& value);

// In [0, modulus), whatever the sign of the value.
Integer residue(const Integer& value, const Integer& modulus);
// Zero when there is none.
Integer inverse_modulo(const Integer& value, const Integer& modulus);
Integer power_modulo(const Integer& base, const Integer& exponent, const Integer& modulus);

Integer random_below(Random& random, const Integer& limit);

}  // namespace wagner::curves
