// Montgomery's trick: many inverses for one inversion and three multiplications each.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

namespace wagner::curves {

// Some fields multiply faster by one of the values than by a product of them. The values
// of a single chain may be such products.
template <size_t Chains, typename Field, typename Element>
[[gnu::always_inline]] inline Element times_value(const Field& field, const Element& product,
                                                  const Element& value) {
  if constexpr (Chains > 1 && requires { field.multiply_short(product, value); }) {
    return field.multiply_short(product, value);
  } else {
    return field.multiply(product, value);
  }
}

// If one value is zero, all the inverses are. Several chains of products run side by side, since
// one would wait for the multiplier's latency.
template <size_t Chains = 4, typename Field, typename Element>
void invert_all(const Field& field, const Element* __restrict values, Element* __restrict inverses,
                size_t count) {
  const size_t chains = std::min(Chains, count);
  std::copy_n(values, chains, inverses);
  for (size_t i = chains; i < count; ++i) {
    inverses[i] = times_value<Chains>(field, inverses[i - chains], values[i]);
  }
  if constexpr (Chains == 1) {
    inverses[count - 1] = field.inverse(inverses[count - 1]);
  } else {
    std::array<Element, Chains> products{};
    std::copy_n(inverses + count - chains, chains, products.begin());
    invert_all<1>(field, products.data(), inverses + count - chains, chains);
  }
  for (size_t i = count; i-- > chains;) {
    const Element of_product = inverses[i];
    inverses[i] = field.multiply(of_product, inverses[i - chains]);
    inverses[i - chains] = times_value<Chains>(field, of_product, values[i]);
  }
}

}  // namespace wagner::curves
