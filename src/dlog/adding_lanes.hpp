// The kernels of the adding walk.
#pragma once

#include "dlog/adding_walk.hpp"

namespace wagner::dlog {

struct AddingKernel {
  std::string name;
  std::unique_ptr<Lanes> (*make)(const AddingWalk& walk, int criterion, size_t count);
};

// The fastest one for this field and processor. All of them take the same steps.
AddingKernel adding_kernel(const curves::Field& field);

}  // namespace wagner::dlog
