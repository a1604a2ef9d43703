// Multiplies in a polynomial basis, with carry-less words. The weight and σ^j need the normal
// basis, so each step takes both coordinates there and back, 32 lanes at a time.
#include "dlog/koblitz_lanes.hpp"

#if defined(__x86_64__)
#include <hwy/base.h>
#include <immintrin.h>

#include <algorithm>
#include <bit>

HWY_PUSH_ATTRIBUTES("avx2,pclmul")
#include "curves/byte_slices.hpp"
#include "curves/carryless_rings.hpp"
#include "curves/invert_all.hpp"

namespace wagner::dlog {
namespace {

using curves::Blocks;
using curves::Polynomial;

// Products and inverses are right in the field, whatever they are in the rest of the ring.
template <typename Ring>
class RingAsField : public Ring {
 public:
  using Element = typename Ring::Element;

  RingAsField(uint64_t tail, int degree) : Ring(tail), degree_(degree) {}

  // a^(2^m - 2), by Itoh and Tsujii's chain, in which power = a^(2^ones - 1).
  Element inverse(const Element& a) const {
    const unsigned wanted = degree_ - 1;
    Element power = a;
    for (int bit = std::bit_width(wanted) - 1; bit-- > 0;) {
      Element shifted = power;
      for (unsigned ones = wanted >> (bit + 1); ones > 0; --ones) shifted = this->square(shifted);
      power = this->multiply(power, shifted);
      if ((wanted >> bit & 1) != 0) power = this->multiply(this->square(power), a);
    }
    return this->square(power);
  }

 private:
  int degree_;
};

curves::Columns ring_to_normal(const KoblitzWalk& walk) {
  curves::Columns columns;
  for (int bit = 0; bit < walk.ring()->bits; ++bit) {
    columns.push_back(walk.basis().coordinates(walk.ring()->to_field(Polynomial::monomial(bit))));
  }
  return columns;
}

// Also applies the least power of σ, and wraps the bits that a shift took past the degree.
curves::Columns shifted_normal_to_ring(const KoblitzWalk& walk) {
  const int degree = walk.field().degree();
  curves::Columns columns;
  for (int bit = 0; bit < degree + KoblitzWalk::power_count - 1; ++bit) {
    const Polynomial conjugate = Polynomial::monomial((bit + KoblitzWalk::least_power) % degree);
    columns.push_back(walk.ring()->from_field(walk.basis().element(conjugate)));
  }
  return columns;
}

template <typename Ring>
class CarrylessLanes final : public Lanes {
 public:
  CarrylessLanes(const KoblitzWalk& walk, int criterion, size_t count)
      : walk_(walk),
        ring_(walk.ring()->tail, walk.field().degree()),
        criterion_(static_cast<uint8_t>(criterion)),
        count_(count),
        normal_bytes_((walk.field().degree() + 7) / 8),
        to_normal_(ring_to_normal(walk), normal_bytes_),
        to_ring_(shifted_normal_to_ring(walk), Ring::bytes),
        x_((count + group_lanes - 1) / group_lanes * group_elements),
        y_(x_.size()),
        runs_(x_.size()),
        rises_(x_.size()),
        inverses_(x_.size()) {
    for (const int half : {0, 1}) a_.set(half, curves::to_polynomial(walk.instance().curve.a()));
    // The lanes that fill up the last group walk too, since a zero would spoil the inversion.
    for (size_t lane = count; lane < 2 * x_.size(); ++lane) put(lane, walk.instance().base);
  }

  void put(size_t lane, const Point& point) override {
    const Polynomial x = curves::to_polynomial(point.x), y = curves::to_polynomial(point.y);
    const int power = KoblitzWalk::power_for(walk_.weight(x));
    const curves::LinearMap& from_field = walk_.ring()->from_field;
    const size_t i = element_of(lane);
    x_[i].set(half_of(lane), from_field(x));
    y_[i].set(half_of(lane), from_field(y));
    runs_[i].set(half_of(lane), from_field(x ^ walk_.basis().frobenius(x, power)));
    rises_[i].set(half_of(lane), from_field(y ^ walk_.basis().frobenius(y, power)));
  }

  Point get(size_t lane) const override {
    const curves::LinearMap& to_field = walk_.ring()->to_field;
    return {curves::to_integer(to_field(x_[element_of(lane)].get(half_of(lane)))),
            curves::to_integer(to_field(y_[element_of(lane)].get(half_of(lane))))};
  }

  void step(std::vector<size_t>& arrived) override {
    curves::invert_all(ring_, runs_.data(), inverses_.data(), runs_.size());
    for (size_t first = 0; first < x_.size(); first += group_elements) {
      add_conjugates(first);
      for (uint32_t light = find_conjugates(first); light != 0; light &= light - 1) {
        const size_t lane = 2 * first + std::countr_zero(light);
        if (lane < count_) arrived.push_back(lane);
      }
    }
  }

 private:
  using Element = typename Ring::Element;
  static constexpr size_t group_elements = 16, group_lanes = 32;

  static size_t element_of(size_t lane) {
    return lane / group_lanes * group_elements + lane % group_elements;
  }
  static int half_of(size_t lane) { return static_cast<int>(lane / group_elements % 2); }

  // Each loop holds one product, so that the processor overlaps those of several lanes.
  void add_conjugates(size_t first) {
    Element *const x = &x_[first], *const y = &y_[first], *const runs = &runs_[first];
    Element* const slopes = &inverses_[first];
    const Element* const rises = &rises_[first];
    for (size_t i = 0; i < group_elements; ++i) slopes[i] = ring_.multiply(rises[i], slopes[i]);
    for (size_t i = 0; i < group_elements; ++i) {
      const Element sum =
          Ring::add(Ring::add(ring_.square(slopes[i]), slopes[i]), Ring::add(runs[i], a_));
      runs[i] = Ring::add(x[i], sum);
      x[i] = sum;
    }
    for (size_t i = 0; i < group_elements; ++i) {
      y[i] = Ring::add(ring_.multiply(slopes[i], runs[i]), Ring::add(x[i], y[i]));
    }
  }

  // Sets the differences to σ^j of the group's points. Returns a bit for each distinguished one.
  uint32_t find_conjugates(size_t first) {
    curves::Slices normal;
    to_normal(&x_[first], normal);
    const Blocks weights = curves::weights(normal, normal_bytes_);
    const Blocks shifts = weights >> 1 & curves::every_byte(KoblitzWalk::power_count - 1);
    subtract_shifted(normal, shifts, &x_[first], &runs_[first]);
    to_normal(&y_[first], normal);
    subtract_shifted(normal, shifts, &y_[first], &rises_[first]);
    const __m256i excess =
        _mm256_subs_epu8(curves::raw(weights), curves::raw(curves::every_byte(criterion_)));
    return _mm256_movemask_epi8(_mm256_cmpeq_epi8(excess, _mm256_setzero_si256()));
  }

  void to_normal(const Element* elements, curves::Slices& normal) const {
    curves::Slices slices;
    curves::slice<Ring>(elements, slices);
    to_normal_.apply(slices, normal);
  }

  void subtract_shifted(curves::Slices& normal, Blocks shifts, const Element* __restrict elements,
                        Element* __restrict differences) const {
    curves::Slices slices;
    curves::shift_up(normal, normal_bytes_, shifts);
    to_ring_.apply(normal, slices);
    curves::unslice<Ring>(slices, differences);
    WAGNER_UNROLL for (size_t i = 0; i < group_elements; ++i) {
      differences[i] = Ring::add(differences[i], elements[i]);
    }
  }

  const KoblitzWalk& walk_;
  const RingAsField<Ring> ring_;
  Element a_{};
  const uint8_t criterion_;
  const size_t count_, normal_bytes_;
  const curves::SlicedMap to_normal_, to_ring_;
  // A run is the difference in x between a point and its conjugate, and a rise that in y.
  std::vector<Element> x_, y_, runs_, rises_, inverses_;
};

template <typename Multiplier>
std::unique_ptr<Lanes> lanes_with(const KoblitzWalk& walk, int criterion, size_t count) {
  if (walk.ring()->bits == 128) {
    return std::make_unique<CarrylessLanes<curves::Ring128<Multiplier>>>(walk, criterion, count);
  }
  return std::make_unique<CarrylessLanes<curves::Ring136<Multiplier>>>(walk, criterion, count);
}

}  // namespace
}  // namespace wagner::dlog
HWY_POP_ATTRIBUTES
#endif

namespace wagner::dlog {

std::unique_ptr<Lanes> carryless_koblitz_lanes(const KoblitzWalk& walk, int criterion, size_t count,
                                               [[maybe_unused]] bool wide) {
#if defined(__x86_64__)
  return wide ? lanes_with<curves::WideCarryless>(walk, criterion, count)
              : lanes_with<curves::NarrowCarryless>(walk, criterion, count);
#else
  return portable_koblitz_lanes(walk, criterion, count);
#endif
}

}  // namespace wagner::dlog
