#include "engine/rates.hpp"

#include <algorithm>
#include <array>

#include "base/random.hpp"
#include "base/stopwatch.hpp"
#include "base/units.hpp"
#include "engine/class_search.hpp"
#include "engine/column_kernels.hpp"
#include "engine/gather.hpp"
#include "engine/matcher.hpp"
#include "engine/part_sorter.hpp"
#include "engine/presort.hpp"
#include "problems/linearized.hpp"

namespace wagner {
namespace {

constexpr size_t list_entries = size_t{1} << 24;
constexpr int sample_part_bits = 9;
constexpr size_t parts_sorted_together = 8;
constexpr int sample_bucket_bits = 12;
constexpr size_t class_entries = size_t{1} << 16;
// Enough to outlast a short spell in which a shared machine is slow or fast.
constexpr int trials = 21;

class RateTrial {
 public:
  RateTrial() : words_(2 * class_entries) {
    Random random(0);
    for (uint64_t& word : words_) word = random.next();
  }

  CoreRates run() {
    CoreRates rates;
    StoredList list({sample_part_bits}, 8, pool_, nullptr, 0);
    rates.presort_ns = nanoseconds([&] { return presort(list); });
    rates.sort_ns = nanoseconds([&] { return sort(list); });
    rates.merge_ns = nanoseconds([&] { return merge(); });
    rates.word_ns = nanoseconds([&] { return move_words(); });
    rates.filter_pair_ns = nanoseconds([&] { return filter(); });
    return rates;
  }

 private:
  // `work` returns how many things it did.
  template <typename Work>
  static double nanoseconds(Work&& work) {
#pragma omp barrier
    const Stopwatch time;
    const double count = work();
    return 1e9 * time.seconds() / count;
  }

  double presort(StoredList& list) {
    Presort presort(list);
    for (size_t first = 0; first < list_entries; first += batch_entries) {
      uint64_t* batch = &words_[first % class_entries];
      presort.add({batch + class_entries}, batch, batch_entries);
    }
    presort.flush_local();
    return list_entries;
  }

  double sort(StoredList& list) {
    SortedPart sorted;
    for (uint64_t first = 0; first < list.map().parts(); first += parts_sorted_together) {
      std::vector<StoredList::Piece> pieces;
      for (uint64_t part = first; part < first + parts_sorted_together; ++part) {
        pieces.insert(pieces.end(), list.part(part).pieces.begin(), list.part(part).pieces.end());
      }
      sorter_.split(pieces, 8, 6, {}, sorted);
    }
    return list_entries;
  }

  double merge() {
    constexpr size_t count = size_t{1} << sample_bucket_bits;
    double handled = 0;
    int64_t visits = INT64_MAX;
    for (size_t first = 0; first < list_entries / 4; first += count) {
      const Rows left = Rows::of_columns(&words_[first % class_entries], 0);
      matcher_.index(left.from_row(class_entries), count, 0, sample_bucket_bits);
      matcher_.match(left, count, {}, visits, [&](std::span<const Pair> pairs) {
        handled += static_cast<double>(pairs.size());
        return true;
      });
      handled += 2 * count;
    }
    return handled;
  }

  // A word is gathered from each of two rows, and the two are packed into one.
  double move_words() {
    std::vector<Pair> pairs(words_.begin(), words_.begin() + class_entries / 8);
    for (Pair& pair : pairs)
      pair &= pair_of(low_mask(sample_bucket_bits), low_mask(sample_bucket_bits));
    Batch gathered(2);
    Batch packed(1);
    Packer packer;
    packer.add(4, 0, 30);
    packer.add(68, 30, 30);
    for (size_t first = 0; first < list_entries / 2; first += batch_entries) {
      const auto batch = std::span(pairs).subspan(first % pairs.size(), batch_entries);
      gather_left(batch, Rows::of_columns(words_.data(), 0), 1, gathered.columns());
      gather_right(batch, Rows::of_columns(&words_[class_entries], 0), 1,
                   gathered.columns().from(1));
      packer.apply(gathered.columns(), batch_entries, packed.columns());
    }
    return list_entries;
  }

  double filter() {
    constexpr int classes = 8;
    for (size_t number = 0; number < classes; ++number) {
      search_.within(std::span(words_).subspan(number * class_entries / classes, class_entries),
                     [](Pair) { return true; });
    }
    return classes * light_chance(8, 2) * class_entries * class_entries / 2;
  }

  MemoryBudget budget_{GiB};
  ChunkPool pool_{budget_, 8 * KiB};
  PartSorter sorter_{budget_};
  Matcher matcher_{budget_};
  ClassSearch search_{budget_, 8, 2};
  std::vector<uint64_t> words_;
};

}  // namespace

CoreRates measure_rates(int threads) {
  std::vector<CoreRates> samples;
#pragma omp parallel num_threads(threads)
  {
    RateTrial trial;
    trial.run();  // touches the pages
    for (int number = 0; number < trials; ++number) {
      const CoreRates rates = trial.run();
#pragma omp critical
      samples.push_back(rates);
    }
  }
  CoreRates medians;
  for (const auto rate : {&CoreRates::presort_ns, &CoreRates::sort_ns, &CoreRates::merge_ns,
                          &CoreRates::word_ns, &CoreRates::filter_pair_ns}) {
    std::ranges::sort(samples, {}, rate);
    medians.*rate = samples[samples.size() / 2].*rate;
  }
  return medians;
}

}  // namespace wagner
