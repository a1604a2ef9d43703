#include "plan/footprint.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "base/units.hpp"
#include "fs/store.hpp"
#include "problems/wide.hpp"

namespace wagner {
namespace {

// The program and its libraries, as measured resident.
constexpr Amount process_bytes = 18 * MiB;
constexpr Amount mpi_bytes = 10 * MiB;
constexpr Amount worker_bytes = 1 * MiB;
// What the filesystem holds in memory for each extent, and for each flush of each part.
constexpr Amount extent_record_bytes = 48;
constexpr int max_groups = 1024;
// A group that writes more than this would lose too much when it is killed.
constexpr double group_seconds = 60;

// Large extents are read faster, and small ones waste less. The first choice that leaves its slack
// of the capacity is taken.
struct ExtentChoice {
  int least_in_part;
  uint64_t most_bytes;
  double least_slack;
};
constexpr std::array<ExtentChoice, 3> extent_choices{
    {{6, 4 * MiB, 1.25}, {24, 4 * MiB, 1.005}, {24, MiB, 1}}};

uint64_t power_between(Amount wanted, uint64_t least, uint64_t most) {
  return std::bit_floor(static_cast<uint64_t>(std::clamp<Amount>(wanted, least, most)));
}

// The most that a random count exceeds its mean by, in practice.
Amount with_margin(Amount entries) {
  return entries * 1.01 + 6 * std::sqrt(entries) + 16;
}

// The mean room that a part takes in whole extents. Parts whose sizes differ by much less than an
// extent all waste the same, which may be nearly a whole one.
Amount in_extents(Amount bytes, Amount deviation, Amount extent_bytes) {
  if (deviation < extent_bytes / 4)
    return std::ceil((bytes + deviation) / extent_bytes) * extent_bytes;
  return std::max(extent_bytes, bytes + (extent_bytes - fs::alignment_bytes) / 2);
}

struct Peaks {
  Amount payload = 0, ram = 0, disk = 0;
};

class Fitter {
 public:
  explicit Fitter(std::span<const Setting> phases)
      : phases_(phases), site_(phases[0].site), ranks_(site_.all_ranks()) {
    for (const Setting& setting : phases) {
      for (int list = 0; list < setting.plan.root(); ++list) {
        if (setting.geometry[list].parent >= 0) survey(setting, list);
      }
      orders_.push_back(steps_of(setting, false));
      const std::vector<int> repeat = steps_of(setting, true);
      if (repeat.size() != orders_.back().size()) {
        orders_.back().insert(orders_.back().end(), repeat.begin(), repeat.end());
      }
    }
  }

  Footprint fit() {
    const Amount budget =
        site_.unlimited ? INFINITY : static_cast<Amount>(site_.memory_bytes) / site_.ranks;
    Footprint footprint;
    Sizing& sizing = footprint.sizing;
    sizing.workers = std::max(1, site_.cores / site_.ranks);
    Peaks peaks;
    for (const ExtentChoice& extents : extent_choices) {
      size_buffers(budget, extents, sizing);
      peaks = choose_groups(sizing);
      if (peaks.disk * extents.least_slack <= site_.nodes * site_.disk_bytes) break;
    }
    const Amount outside = outside_engine(sizing, peaks);
    const auto total = [&] {
      const Amount open_chunks = sizing.workers * most_parts_ * sizing.chunk_bytes;
      return outside + with_margin(peaks.ram / ranks_) * (1 + 96.0 / sizing.chunk_bytes) +
             table_bytes_ + (peaks.ram > 0 ? 2 : 1) * open_chunks +
             sizing.workers * (worker_bytes + buffer_bytes());
    };
    while (sizing.workers > 1 && total() > budget) sizing.workers = sizing.workers * 3 / 4;
    sizing.engine_bytes = static_cast<uint64_t>(std::clamp<Amount>(budget - outside, 0, 0x1p62));
    footprint.memory_bytes = total() * site_.ranks;
    footprint.list_bytes = peaks.payload;
    footprint.ram_list_bytes = peaks.ram;
    footprint.storage_bytes = peaks.disk;
    if (peaks.disk > 0) {
      const Amount share = peaks.disk / ranks_;
      sizing.capacity_bytes = static_cast<uint64_t>(
          std::min<Amount>(share * 1.02 + 16 * sizing.extent_bytes,
                           static_cast<Amount>(site_.disk_bytes) / site_.ranks));
    }
    return footprint;
  }

 private:
  void survey(const Setting& setting, int list) {
    const List& node = setting.plan.lists[list];
    const ListGeometry& own = setting.geometry[list];
    const Amount parts = power_of_two(node.layout.part_bits);
    widest_entry_ = std::max(widest_entry_, own.entry_bytes());
    // A part is held sorted, and also as it was read or made.
    const bool is_copied = setting.is_on_disk(list) || node.keep == Keep::on_demand;
    const Amount entries = with_margin(setting.entries[list] / parts);
    const Amount side =
        entries * (8 * words_for(8 * own.entry_bytes()) + 2 + (is_copied ? own.entry_bytes() : 0)) +
        std::min<Amount>(entries, 1 << 17) * (32 + (own.needed_end - own.first_bit) / 8.0);
    Amount& largest = list == setting.plan.lists[own.parent].left ? left_bytes_ : right_bytes_;
    largest = std::max(largest, side);
    if (node.is_leaf() && &setting == phases_.data()) add_tables(setting, list);
    if (!setting.is_stored(list)) return;
    most_parts_ = std::max(most_parts_, parts);
    if (!node.layout.on_disk) return;
    most_disk_parts_ = std::max(most_disk_parts_, parts);
    if (setting.bytes(list) > largest_disk_list_) {
      largest_disk_list_ = setting.bytes(list);
      disk_part_bytes_ = largest_disk_list_ / parts;
    }
  }

  void add_tables(const Setting& setting, int list) {
    const List& leaf = setting.plan.lists[list];
    const Amount value_bytes = 8.0 * static_cast<double>(words_for(setting.shape.bits));
    const Amount row_bytes = value_bytes + 32 + leaf_bits(leaf) / 8.0;
    for (const Slot& slot : leaf.slots) {
      const uint64_t size = setting.shape.blocks[slot.block].size;
      if (size <= max_tabulated_block) table_bytes_ += size * (value_bytes + 32);
    }
    if (!has_inner_table(leaf)) return;
    const double inner = log2_size(leaf.slots.back());
    const Amount rows =
        power_of_two(inner) +
        (leaf.keep == Keep::on_demand ? power_of_two(log2_choices(leaf) - inner) : 0);
    // Only the two leaves of one step are held at a time.
    if (2 * rows * row_bytes > leaf_bytes_) {
      table_bytes_ += 2 * rows * row_bytes - leaf_bytes_;
      leaf_bytes_ = 2 * rows * row_bytes;
    }
  }

  Amount buffer_bytes() const { return left_bytes_ + right_bytes_; }

  void size_buffers(Amount budget, const ExtentChoice& extents, Sizing& sizing) const {
    sizing.chunk_bytes = power_between(budget / 24 / sizing.workers / most_parts_, 512, 8 * KiB);
    sizing.chunk_bytes = std::max<uint64_t>(sizing.chunk_bytes, std::bit_ceil(4U * widest_entry_));
    if (ranks_ > 1) {
      // A large message moves only once a receive is posted for it, and that news queues behind
      // other data. So few are sent at once, and a receiver is ready for those of several ranks.
      const int in_flight = std::min(8 + 4 * sizing.workers, 32);
      sizing.send_buffers = static_cast<int>(sizing.workers * (ranks_ - 1)) + in_flight;
      sizing.receive_buffers = 4 * in_flight;
      sizing.message_bytes =
          power_between(budget / 24 / (sizing.send_buffers + sizing.receive_buffers),
                        2 * sizing.chunk_bytes, std::max(128 * KiB, 2 * sizing.chunk_bytes));
    }
    if (most_disk_parts_ == 0) return;
    sizing.extent_bytes = power_between(disk_part_bytes_ / extents.least_in_part,
                                        fs::alignment_bytes, extents.most_bytes);
    sizing.block_bytes =
        power_between(budget / 5 / std::ceil(most_disk_parts_ / ranks_), fs::alignment_bytes,
                      std::min(sizing.extent_bytes, 256 * KiB));
    sizing.queue_bytes = power_between(budget / 16, 8 * sizing.block_bytes, 32 * MiB);
  }

  Amount outside_engine(const Sizing& sizing, const Peaks& peaks) const {
    Amount bytes =
        process_bytes + (ranks_ > 1 ? mpi_bytes : 0) + phases_[0].shape.memory_bytes +
        static_cast<Amount>(sizing.message_bytes) * (sizing.send_buffers + sizing.receive_buffers);
    if (most_disk_parts_ == 0) return bytes;
    const Amount files = std::ceil(most_disk_parts_ / ranks_);
    return bytes + (files + sizing.workers) * sizing.block_bytes + sizing.queue_bytes +
           (peaks.disk / ranks_ / sizing.extent_bytes + 4 * files * sizing.groups) *
               extent_record_bytes;
  }

  // More groups leave less open at once, and pad each part more often.
  Peaks choose_groups(Sizing& sizing) const {
    if (most_disk_parts_ == 0) return peaks_with(sizing);
    const Amount seconds = largest_disk_list_ / (site_.nodes * site_.disk_bytes_per_second);
    const Amount most = std::min<Amount>(max_groups, most_disk_parts_ / (ranks_ * sizing.workers));
    sizing.groups =
        static_cast<int>(power_between(std::min({most, disk_part_bytes_ / (128 * KiB),
                                                 std::max<Amount>(4, 2 * seconds / group_seconds)}),
                                       1, max_groups));
    Peaks peaks = peaks_with(sizing);
    while (peaks.disk * 1.005 > site_.nodes * site_.disk_bytes && 2 * sizing.groups <= most) {
      sizing.groups *= 2;
      const Peaks finer = peaks_with(sizing);
      if (finer.disk >= peaks.disk) {
        sizing.groups /= 2;
        break;
      }
      peaks = finer;
    }
    return peaks;
  }

  Peaks peaks_with(const Sizing& sizing) const {
    Peaks peaks;
    for (size_t phase = 0; phase < phases_.size(); ++phase) {
      Peaks held;
      for (const int list : orders_[phase]) add_step(phases_[phase], list, sizing, held, peaks);
    }
    return peaks;
  }

  // A consumed input shrinks as the output grows. In the store, a group's inputs go only once its
  // output is committed.
  static void add_step(const Setting& setting, int list, const Sizing& sizing, Peaks& held,
                       Peaks& peaks) {
    const List& node = setting.plan.lists[list];
    const int task_bits = setting.plan.lists[node.is_leaf() ? list : node.left].layout.part_bits;
    const Amount groups =
        std::min<Amount>(sizing.groups, node.is_leaf() ? sizing.groups : power_of_two(task_bits));
    Peaks in;
    Peaks out;
    const auto add = [&](Peaks& total, int which, Amount bytes, Amount flushes) {
      if (bytes == 0 || !setting.is_stored(which)) return;
      total.payload += bytes;
      if (setting.is_on_disk(which)) {
        const Amount parts = power_of_two(setting.plan.lists[which].layout.part_bits);
        const Amount flushed = std::max<Amount>(bytes / parts + flushes * fs::alignment_bytes / 2,
                                                flushes * fs::alignment_bytes);
        const Amount deviation = bytes / std::sqrt(parts * setting.entries[which]);
        total.disk += parts * in_extents(flushed, deviation, sizing.extent_bytes);
      } else {
        total.ram += bytes;
      }
    };
    add(out, list, setting.bytes(list), sizing.groups);
    setting.for_children(list, [&](int child) {
      if (setting.plan.lists[child].keep == Keep::round)
        add(in, child, setting.bytes(child), sizing.groups);
      add(out, child, setting.trail_bytes(child), 1);
    });
    const auto pass = [](Amount& now, Amount& peak, Amount consumed, Amount made, Amount lag) {
      peak = std::max({peak, now + made * lag, now + made - consumed * (1 - lag)});
      now += made - consumed;
    };
    pass(held.payload, peaks.payload, in.payload, out.payload, 0);
    pass(held.ram, peaks.ram, in.ram, out.ram, 0);
    pass(held.disk, peaks.disk, in.disk, out.disk, 1 / groups);
  }

  std::span<const Setting> phases_;
  const Site& site_;
  Amount ranks_;
  std::vector<std::vector<int>> orders_;  // the steps of each phase's first two rounds
  int widest_entry_ = 1;
  Amount left_bytes_ = 0, right_bytes_ = 0;  // one worker's buffers
  Amount table_bytes_ = 0, leaf_bytes_ = 0;
  Amount most_parts_ = 1, most_disk_parts_ = 0;
  Amount largest_disk_list_ = 0, disk_part_bytes_ = 0;
};

void add_steps(const Setting& setting, int list, bool is_repeat, std::vector<int>& steps) {
  const Keep keep = setting.plan.lists[list].keep;
  if (keep == Keep::on_demand || (keep == Keep::kept && is_repeat)) return;
  setting.for_children(list, [&](int child) { add_steps(setting, child, is_repeat, steps); });
  steps.push_back(list);
}

}  // namespace

std::vector<int> steps_of(const Setting& setting, bool is_repeat) {
  std::vector<int> steps;
  add_steps(setting, setting.plan.root(), is_repeat, steps);
  return steps;
}

Footprint footprint_of(std::span<const Setting> phases) {
  return Fitter(phases).fit();
}

}  // namespace wagner
