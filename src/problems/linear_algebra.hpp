// Vectors over GF(2).
#pragma once

#include <vector>

#include "problems/wide.hpp"

namespace wagner {

// Independent vectors, numbered in the order in which they were added.
class Basis {
 public:
  // Adds the vector unless the others span it.
  bool add(const Wide& vector);
  bool spans(const Wide& vector) const { return reduce({vector, {}}).vector.is_zero(); }
  int size() const { return static_cast<int>(rows_.size()); }

  // Adds unit vectors until all of GF(2)^bits is spanned, and returns the coordinates of each unit
  // vector.
  std::vector<Wide> complete(int bits);

 private:
  struct Row {
    Wide vector, coordinates;
    int pivot = 0;
  };
  Row reduce(Row row) const;

  std::vector<Row> rows_;
};

// The images of the unit vectors under an invertible map that takes the span of `basis` to the
// lowest bits, well mixed. Values in a coset of that span are then uniform on those bits, however
// dependent, sparse or constant their own bits are.
std::vector<Wide> span_first_images(Basis basis, int bits);

class LinearMap {
 public:
  LinearMap() = default;
  LinearMap(const std::vector<Wide>& images_of_units, int image_bits);

  // Both have the lowest word first. Writes words_for(image_bits) words.
  void apply(const uint64_t* vector, uint64_t* image) const;
  Wide operator()(const Wide& vector) const;

 private:
  size_t bytes_ = 0;
  size_t image_words_ = 0;
  std::vector<uint64_t> images_;  // of each value of each byte
};

}  // namespace wagner
