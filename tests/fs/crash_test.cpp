// Power cuts and failing writes, at every point of a workload.
#include <gtest/gtest.h>

#include <set>

#include "wiretap.hpp"

namespace wagner::fs {
namespace {

// The commits that a store holds once `events` writes and syncs have been made.
struct Milestone {
  size_t events = 0;
  std::map<uint64_t, Contents> commits;
  // Those since the last sync. A power cut may leave any of them, or none.
  std::map<uint64_t, Contents> drafts;
};

// Its extents are freed and used again, it appends to committed files, and it rolls back.
void run_workload(const StoreOptions& options, uint64_t seed, const Wiretap& tap,
                  std::vector<Milestone>& milestones) {
  Random random(seed);
  milestones = {{.commits = {{0, {}}}}};
  Store store(options);
  Contents now;
  std::map<uint64_t, Contents> commits = {{0, {}}};
  std::map<uint64_t, Contents> drafts;
  for (const char step : std::string_view("aacadaackdaacaacbaaczaucdauaduadaukaudaac")) {
    const uint64_t synced = commits.rbegin()->first;
    const uint64_t newest = drafts.empty() ? synced : drafts.rbegin()->first;
    if (step == 'a') {
      const FileId file = random.below(3);
      const std::string text = random_text(random, 1 + random.below(20000));
      append_text(store, file, text);
      now[file] += text;
      continue;
    }
    if (step == 'd') {
      store.remove(now.begin()->first);
      now.erase(now.begin());
      continue;
    }
    if (step == 'u') {
      store.draft(std::to_string(newest + 1));
      commits = {{synced, commits[synced]}};
      drafts[newest + 1] = now;
    } else if (step == 'c') {
      store.commit(std::to_string(newest + 1));
      commits = {{synced, commits[synced]}, {newest + 1, now}};
    } else if (step == 'k') {
      store.retire_previous();
      commits = {{newest, (drafts.empty() ? commits : drafts)[newest]}};
    } else {
      const uint64_t target = step == 'b' ? newest - 1 : 0;
      store.roll_back(target);
      now = target == 0 ? Contents() : commits[target];
      commits = {{target, now}};
    }
    if (step != 'u') drafts.clear();
    milestones.push_back({tap.event_count(), commits, drafts});
  }
}

// An operation that was cut short has happened or not. What both sides of it retain is there.
void expect_committed_state(const StoreOptions& options, const Milestone& before,
                            const Milestone& after, bool kept_all_writes) {
  Store store(options);
  const std::vector<uint64_t> generations = store.generations();
  const uint64_t newest = generations.empty() ? 0 : generations.back();
  std::map<uint64_t, Contents> commits;
  std::set<uint64_t> allowed;
  for (const Milestone* side : {&before, &after}) {
    commits.insert(side->commits.begin(), side->commits.end());
    commits.insert(side->drafts.begin(), side->drafts.end());
    allowed.insert((side->drafts.empty() ? side->commits : side->drafts).rbegin()->first);
    if (kept_all_writes) continue;
    allowed.insert(side->commits.rbegin()->first);
    for (const auto& [generation, contents] : side->drafts) allowed.insert(generation);
  }
  ASSERT_TRUE(allowed.contains(newest)) << newest;
  for (const auto& [generation, contents] : before.commits) {
    if (generation == 0 || !after.commits.contains(generation)) continue;
    ASSERT_EQ(std::ranges::count(generations, generation), 1) << generation;
  }
  // New writes must not land on what is retained.
  append_text(store, 99, std::string(50000, 'x'));
  store.flush();
  store.remove(99);
  for (const auto& path : options.paths) ASSERT_TRUE(inspect(path, Depth::metadata).damage.empty());
  for (const uint64_t generation : {newest, generations.empty() ? 0 : generations.front()}) {
    if (generation != newest) store.roll_back(generation);
    ASSERT_TRUE(commits.contains(generation)) << generation;
    ASSERT_TRUE(read_all(store) == commits.at(generation)) << generation;
    ASSERT_EQ(store.record(), generation == 0 ? "" : std::to_string(generation));
  }
}

enum class Unsynced { kept, dropped, some_dropped, torn };

// Writes what a disk may hold if its power fails after these events.
void replay(std::span<const DiskEvent> events, Unsynced fate, Random& random) {
  std::map<std::filesystem::path, size_t> last_sync;
  for (size_t index = 0; index < events.size(); ++index) {
    if (events[index].is_sync()) last_sync[events[index].path] = index;
  }
  for (size_t index = 0; index < events.size(); ++index) {
    const auto& [path, offset, bytes] = events[index];
    if (index < last_sync[path] || fate == Unsynced::kept) {
      patch(path, offset, bytes);
    } else if (fate == Unsynced::some_dropped) {
      if (random.below(2) == 0) patch(path, offset, bytes);
    } else if (fate == Unsynced::torn) {
      // Each sector is old, new or noise.
      for (uint64_t sector = 0; sector < bytes.size(); sector += 512) {
        const uint64_t choice = random.below(5);
        if (choice < 2) continue;
        patch(path, offset + sector,
              choice == 2 ? random_text(random, 512) : bytes.substr(sector, 512));
      }
    }
  }
}

// The parameter is the number of devices.
class Crash : public testing::TestWithParam<int> {
 protected:
  Crash() {
    for (int device = 0; device < GetParam(); ++device) {
      const auto path = make_formatted(scratch_.path() / std::to_string(device));
      options_.paths.push_back(path);
      superblocks_[path] = load_image(path).substr(0, superblocks_bytes);
    }
  }

  void restore_free_devices() {
    for (const auto& [path, superblocks] : superblocks_) {
      std::filesystem::resize_file(path, 0);
      std::filesystem::resize_file(path, 4 * MiB);
      patch(path, 0, superblocks);
    }
  }

  test::Scratch scratch_ = scratch_in_memory();
  StoreOptions options_ = small_options({});
  std::map<std::filesystem::path, std::string> superblocks_;
  std::vector<Milestone> milestones_;
};

INSTANTIATE_TEST_SUITE_P(PlainAndStriped, Crash, testing::Values(1, 2));

TEST_P(Crash, APowerCutAtAnyPointKeepsAllThatWasCommitted) {
  test::fuzz(1, [&](Random& random) {
    restore_free_devices();
    std::vector<DiskEvent> events;
    {
      const Wiretap tap;
      run_workload(options_, random.next(), tap, milestones_);
      events = tap.events();
    }
    const std::string final_image = load_image(options_.paths[0]);
    restore_free_devices();
    replay(events, Unsynced::kept, random);
    ASSERT_TRUE(load_image(options_.paths[0]) == final_image) << "the wiretap missed a write";

    for (size_t cut = 0; cut <= events.size(); ++cut) {
      const auto next = std::ranges::upper_bound(milestones_, cut, {}, &Milestone::events);
      const Milestone& before = next[-1];
      for (const Unsynced fate :
           {Unsynced::kept, Unsynced::dropped, Unsynced::some_dropped, Unsynced::torn}) {
        SCOPED_TRACE(fmt::format("cut {}, fate {}", cut, static_cast<int>(fate)));
        restore_free_devices();
        replay(std::span(events).first(cut), fate, random);
        ASSERT_NO_FATAL_FAILURE(expect_committed_state(
            options_, before, cut == before.events ? before : *next, fate == Unsynced::kept));
        if (cut > 0 && events[cut - 1].is_sync() && GetParam() == 1) break;  // nothing is unsynced
      }
    }
  });
}

TEST_P(Crash, AFailedWriteOrSyncAtAnyPointIsReportedAndCanBeResumed) {
  {
    const Wiretap tap;
    run_workload(options_, 1, tap, milestones_);
  }
  for (size_t cut = 0; cut < milestones_.back().events; ++cut) {
    SCOPED_TRACE(cut);
    restore_free_devices();
    std::vector<Milestone> reached;
    {
      Wiretap tap;
      const bool is_full = cut % 2 == 0;
      tap.fail_after(cut, is_full ? ENOSPC : EIO);
      const std::string failure = failure_of([&] { run_workload(options_, 1, tap, reached); });
      EXPECT_SAYS(failure, is_full ? "full: cannot " : "io: cannot ");
      EXPECT_SAYS(failure, scratch_.path().filename().string());
      EXPECT_SAYS(failure, is_full ? "No space left" : "Input/output error");
    }
    ASSERT_NO_FATAL_FAILURE(
        expect_committed_state(options_, reached.back(), milestones_.at(reached.size()), true));
  }
}

TEST_P(Crash, OpeningSyncsWhatAKilledProcessLeftBeforeItWrites) {
  Store(options_).commit("");
  const Wiretap tap;
  Store(options_).retire_previous();
  std::set<std::filesystem::path> synced;
  for (const DiskEvent& event : tap.events()) {
    if (!event.is_sync()) break;
    synced.insert(event.path);
  }
  EXPECT_EQ(synced.size(), options_.paths.size());
}

}  // namespace
}  // namespace wagner::fs
