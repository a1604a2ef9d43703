#include "problems/thinned_list.hpp"

#include <algorithm>
#include <numeric>
#include <string>
#include <unordered_map>

namespace wagner {

std::unique_ptr<ThinnedList> ThinnedList::of(const ValueList& list, size_t words, size_t copies,
                                             size_t most_kept) {
  constexpr uint64_t entries_at_once = 1024;
  auto thinned = std::make_unique<ThinnedList>();
  thinned->words_ = words;
  std::unordered_map<std::string, size_t> counts;
  std::vector<uint64_t> indices;
  std::vector<uint64_t> values(entries_at_once * words);
  for (uint64_t first = 0; first < list.size(); first += entries_at_once) {
    indices.resize(std::min(entries_at_once, list.size() - first));
    std::iota(indices.begin(), indices.end(), first);
    list.values(indices, values.data());
    for (const uint64_t index : indices) {
      const uint64_t* value = &values[(index - first) * words];
      if (++counts[std::string(reinterpret_cast<const char*>(value), 8 * words)] > copies) continue;
      if (thinned->size() == most_kept) return nullptr;
      thinned->origins_.push_back(index);
      thinned->values_.insert(thinned->values_.end(), value, value + words);
    }
  }
  return thinned->size() < list.size() ? std::move(thinned) : nullptr;
}

void ThinnedList::values(std::span<const uint64_t> indices, uint64_t* words) const {
  for (const uint64_t index : indices) words = std::copy_n(&values_[index * words_], words_, words);
}

}  // namespace wagner
