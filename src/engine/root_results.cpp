#include "engine/root_results.hpp"

#include <algorithm>
#include <cstring>

#include "engine/memory.hpp"

namespace wagner {
namespace {

// A part is finished, so that its first solutions are always the same, unless it has this many
// more.
constexpr uint64_t flood_margin = 4096;

// The engine clears the lowest bits first, so the least value is the one with the most zeros there.
bool precedes(const Wide& first, const Wide& second) {
  for (size_t word = 0; word < Wide::size; ++word) {
    const uint64_t difference = first.words[word] ^ second.words[word];
    if (difference != 0) return (second.words[word] & difference & -difference) != 0;
  }
  return false;
}

// Runs of words, each with its length in front.
class Words {
 public:
  explicit Words(std::string bytes = "") : bytes_(std::move(bytes)) {}

  void put(std::span<const uint64_t> words) {
    const uint64_t count = words.size();
    bytes_.append(reinterpret_cast<const char*>(&count), sizeof count);
    if (count > 0) bytes_.append(reinterpret_cast<const char*>(words.data()), words.size_bytes());
  }
  std::vector<uint64_t> take() {
    uint64_t count = 0;
    std::memcpy(&count, &bytes_[read_], sizeof count);
    std::vector<uint64_t> words(count);
    if (count > 0) std::memcpy(words.data(), &bytes_[read_ + 8], 8 * count);
    read_ += 8 + 8 * count;
    return words;
  }
  const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
  size_t read_ = 0;
};

}  // namespace

void RootResults::count(uint64_t ordinal) {
  highest_ordinal_ = std::max(highest_ordinal_, ordinal);
  if (size() == enough_) last_needed_ = highest_ordinal_;
  if (size() > enough_ && size() - enough_ > flood_margin) is_flooded_ = true;
  if (open_.size() > max_open_matches || solutions_.size() > max_solutions) {
    throw Skew("has more matches than one round can hold");
  }
}

void RootResults::insert(uint64_t ordinal, Solution solution) {
  const auto [place, is_new] = solutions_.emplace(std::move(solution), ordinal);
  place->second = std::min(place->second, ordinal);
  unmerged_.emplace_back(ordinal, &place->first);
}

void RootResults::add(uint64_t ordinal, Solution solution) {
  const std::lock_guard lock(mutex_);
  insert(ordinal, std::move(solution));
  count(ordinal);
}

void RootResults::add(uint64_t ordinal, OpenMatch match) {
  const std::lock_guard lock(mutex_);
  open_.emplace_back(ordinal, std::move(match));
  count(ordinal);
}

void RootResults::offer_least(const Wide& value) {
  const std::lock_guard lock(mutex_);
  if (!least_ || precedes(value, *least_)) least_ = value;
}

void RootResults::merge(const World& world) {
  if (world.ranks() > 1) {
    Words own;
    own.put(std::array{unmerged_.size(), open_.size() - merged_open_});
    own.put(least_ ? std::span(least_->words) : std::span<uint64_t>());
    for (const auto& [ordinal, solution] : unmerged_) {
      own.put(std::array{ordinal, solution->instance});
      own.put(solution->positions);
    }
    for (const auto& [ordinal, match] : std::span(open_).subspan(merged_open_)) {
      own.put({&ordinal, 1});
      for (const KnownEntry* entry : {&match.left, &match.right}) {
        own.put(entry->value.words);
        own.put(entry->positions);
      }
    }
    open_.resize(merged_open_);
    for (const std::string& bytes : world.all_gather(own.bytes())) {
      Words words(bytes);
      const std::vector<uint64_t> counts = words.take();
      if (const auto least = words.take(); !least.empty()) offer_least(Wide::of(least));
      for (uint64_t solution = 0; solution < counts[0]; ++solution) {
        const std::vector<uint64_t> place = words.take();
        insert(place[0], {words.take(), place[1]});
      }
      for (uint64_t match = 0; match < counts[1]; ++match) {
        const uint64_t ordinal = words.take()[0];
        open_.emplace_back(ordinal, OpenMatch{{Wide::of(words.take()), words.take()},
                                              {Wide::of(words.take()), words.take()}});
      }
    }
  }
  merged_open_ = open_.size();
  unmerged_.clear();
}

void RootResults::move_to(Findings& findings) {
  std::vector<std::pair<uint64_t, const Solution*>> ordered;
  ordered.reserve(solutions_.size());
  for (const auto& [solution, ordinal] : solutions_) ordered.emplace_back(ordinal, &solution);
  std::ranges::stable_sort(ordered, {}, [](const auto& row) { return row.first; });
  for (const auto& [ordinal, solution] : ordered) findings.solutions.push_back(*solution);
  std::ranges::sort(open_, [](const auto& first, const auto& second) {
    return std::tie(first.first, first.second.left.value, first.second.left.positions,
                    first.second.right.positions) < std::tie(second.first, second.second.left.value,
                                                             second.second.left.positions,
                                                             second.second.right.positions);
  });
  for (auto& [ordinal, match] : open_) findings.open_matches.push_back(std::move(match));
  findings.least = least_;
}

}  // namespace wagner
