// One entry from each of k lists, with a given XOR or a given sum.
#pragma once

#include <memory>

#include "problems/problem.hpp"
#include "problems/value_list.hpp"

namespace wagner {

struct ListSum {
  Group group = Group::exclusive_or;
  int bits = 0;                 // of a value
  std::optional<Wide> modulus;  // unless it is 2^bits
  Wide target;
  std::vector<std::shared_ptr<const ValueList>> lists;
  bool distinct = false;  // all lists are one, and the entries must differ
  bool thins_repeats = false;
  bool may_lack_rank = false;  // for XOR: some bits may be constant, or depend on others
  std::vector<InputFile> inputs;
  uint64_t memory_bytes = 0;
};

std::unique_ptr<Problem> list_sum_problem(ListSum sum);

}  // namespace wagner
