#include "curves/linear_map.hpp"

namespace wagner::curves {

std::optional<Columns> invert(Columns columns) {
  const int size = static_cast<int>(columns.size());
  Columns inverse;
  for (int i = 0; i < size; ++i) inverse.push_back(Polynomial::monomial(i));
  for (int row = 0; row < size; ++row) {
    int pivot = row;
    while (pivot < size && !columns[pivot].bit(row)) ++pivot;
    if (pivot == size) return std::nullopt;
    std::swap(columns[row], columns[pivot]);
    std::swap(inverse[row], inverse[pivot]);
    for (int other = 0; other < size; ++other) {
      if (other == row || !columns[other].bit(row)) continue;
      columns[other] ^= columns[row];
      inverse[other] ^= inverse[row];
    }
  }
  return inverse;
}

LinearMap::LinearMap(const Columns& columns) : images_((columns.size() + 7) / 8) {
  for (size_t byte = 0; byte < images_.size(); ++byte) {
    for (unsigned value = 1; value < 256; ++value) {
      const size_t column = 8 * byte + std::countr_zero(value);
      images_[byte][value] = images_[byte][value & (value - 1)] ^
                             (column < columns.size() ? columns[column] : Polynomial{});
    }
  }
}

Polynomial LinearMap::operator()(const Polynomial& value) const {
  const Words words = value.words();
  Polynomial image;
  for (size_t byte = 0; byte < images_.size(); ++byte) {
    image ^= images_[byte][words[byte / 8] >> (byte % 8 * 8) & 255];
  }
  return image;
}

}  // namespace wagner::curves
