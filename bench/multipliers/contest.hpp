// Multipliers that compute the same products, side by side.
#pragma once

#include <fmt/core.h>

#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "base/random.hpp"
#include "curves/binary_field.hpp"
#include "dlog/cycles.hpp"

namespace wagner::bench {

// Independent products, as in a walk on many points. They fit the L1 cache.
constexpr size_t batch_products = 256;

class Contest {
 public:
  explicit Contest(const std::string& title) {
    fmt::print("\n{:44} {:>8} {:>12}\n", title, "cycles", "first/this");
  }

  // `batch` computes the batch's products, and `is_right` then checks them.
  void enter(const std::string& name, const std::function<void()>& batch,
             const std::function<bool()>& is_right) {
    const double cycles = cycles_per_operation(8, [&] {
      const Stopwatch watch;
      double products = 0;
      for (; watch.seconds() < 0.01; products += 16 * batch_products) {
        for (int i = 0; i < 16; ++i) batch();
      }
      return products / watch.seconds();
    });
    if (!is_right()) throw std::logic_error(name + " gave a wrong product");
    if (first_cycles_ == 0) first_cycles_ = cycles;
    fmt::print("  {:42} {:8.1f} {:12.2f}\n", name, cycles, first_cycles_ / cycles);
  }

 private:
  double first_cycles_ = 0;
};

struct BinaryBatch {
  curves::BinaryField field;
  std::vector<curves::Polynomial> a, b, products;
};

// The multipliers of GF(2^131) that need AVX2.
void enter_vector_multipliers(Contest& contest, const BinaryBatch& batch);

}  // namespace wagner::bench
