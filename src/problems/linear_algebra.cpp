#include "problems/linear_algebra.hpp"

#include <algorithm>
#include <bit>

#include "base/random.hpp"

namespace wagner {

Basis::Row Basis::reduce(Row row) const {
  // A row is zero at the pivots of all earlier rows, so one pass is enough.
  for (const Row& earlier : rows_) {
    if (!row.vector.bit(earlier.pivot)) continue;
    row.vector = row.vector ^ earlier.vector;
    row.coordinates = row.coordinates ^ earlier.coordinates;
  }
  return row;
}

bool Basis::add(const Wide& vector) {
  Row row = reduce({vector, {}});
  if (row.vector.is_zero()) return false;
  row.coordinates.flip(size());
  row.pivot = row.vector.bit_width() - 1;
  rows_.push_back(row);
  return true;
}

std::vector<Wide> Basis::complete(int bits) {
  std::vector<Wide> coordinates;
  for (int bit = 0; bit < bits; ++bit) {
    const Wide unit = Wide::of(1) << bit;
    add(unit);
    coordinates.push_back(reduce({unit, {}}).coordinates);
  }
  return coordinates;
}

std::vector<Wide> span_first_images(Basis basis, int bits) {
  const int rank = basis.size();
  Basis independent;
  std::vector<Wide> mixed;
  for (Random random(0); independent.size() < rank;) {
    Wide vector;
    for (uint64_t& word : vector.words) word = random.next();
    if (independent.add(vector.low(rank))) mixed.push_back(vector.low(rank));
  }
  for (int bit = rank; bit < bits; ++bit) mixed.push_back(Wide::of(1) << bit);
  const LinearMap mix_coordinates(mixed, bits);
  std::vector<Wide> images = basis.complete(bits);
  for (Wide& image : images) image = mix_coordinates(image);
  return images;
}

LinearMap::LinearMap(const std::vector<Wide>& images_of_units, int image_bits)
    : bytes_((images_of_units.size() + 7) / 8),
      image_words_(words_for(image_bits)),
      images_(bytes_ * 256 * image_words_) {
  for (size_t byte = 0; byte < bytes_; ++byte) {
    uint64_t* table = &images_[byte * 256 * image_words_];
    for (size_t value = 1; value < 256; ++value) {
      const size_t unit = 8 * byte + std::countr_zero(value);
      for (size_t word = 0; word < image_words_; ++word) {
        table[value * image_words_ + word] =
            table[(value & (value - 1)) * image_words_ + word] ^
            (unit < images_of_units.size() ? images_of_units[unit].words[word] : 0);
      }
    }
  }
}

void LinearMap::apply(const uint64_t* vector, uint64_t* image) const {
  const auto* bytes = reinterpret_cast<const uint8_t*>(vector);
  for (size_t word = 0; word < image_words_; ++word) {
    uint64_t sum = 0;
    for (size_t byte = 0; byte < bytes_; ++byte) {
      sum ^= images_[(byte * 256 + bytes[byte]) * image_words_ + word];
    }
    image[word] = sum;
  }
}

Wide LinearMap::operator()(const Wide& vector) const {
  Wide image;
  apply(vector.words.data(), image.words.data());
  return image;
}

}  // namespace wagner
