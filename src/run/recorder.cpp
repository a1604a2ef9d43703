#include "run/recorder.hpp"

#include <nlohmann/json.hpp>

#include "base/files.hpp"
#include "base/units.hpp"
#include "comm/world.hpp"
#include "run/stop.hpp"

namespace wagner {

Recorder::Recorder(const std::filesystem::path& directory, const Record& blank, const Json& start,
                   Stopwatch clock, Progress& progress)
    : directory_(directory),
      clock_(clock),
      progress_(progress),
      record_(earlier_record(blank)),
      earlier_seconds_(record_.seconds),
      folder_(record_, Json::parse(record_.starts).size()) {
  Json starts = Json::parse(record_.starts);
  starts.push_back(start);
  starts.back()["start_seconds"] = earlier_seconds_;
  record_.starts = readable_json(starts);
  record_.state = "running";
  writer_ = std::thread([this] { keep_writing(); });
}

Recorder::~Recorder() {
  if (writer_.joinable()) finish("failed");
}

Record Recorder::earlier_record(const Record& blank) const {
  const auto path = directory_ / "run.h5";
  if (!std::filesystem::exists(path)) return blank;
  auto earlier = decode_record(read_file(path, 4 * GiB));
  if (earlier && earlier->id == blank.id) return std::move(*earlier);
  const std::string aside = path.string() + ".old";
  std::filesystem::rename(path, aside);
  progress_.warn(fmt::format("{} is damaged or was changed; it is now {}, and a new record begins",
                             path.string(), aside));
  return blank;
}

void Recorder::add_step(const std::string& list, std::vector<StepRow> rows) {
  for (StepRow& row : rows) {
    row.start_seconds += earlier_seconds_;
    row.end_seconds += earlier_seconds_;
  }
  const std::lock_guard lock(mutex_);
  folder_.add(list, rows);
  has_news_ = true;
}

void Recorder::add_round(uint64_t round, double chance, uint64_t solutions) {
  const std::lock_guard lock(mutex_);
  wagner::add_round(record_, {round, earlier_seconds_ + clock_.seconds(), chance, solutions});
  has_news_ = true;
}

void Recorder::set_text(std::string Record::* member, std::string text) {
  const std::lock_guard lock(mutex_);
  record_.*member = std::move(text);
  has_news_ = true;
}

void Recorder::finish(const std::string& state) {
  std::unique_lock lock(mutex_);
  is_finished_ = true;
  lock.unlock();
  finishing_.notify_one();
  writer_.join();
  lock.lock();
  record_.state = state;
  write(lock);
}

void Recorder::keep_writing() {
  std::unique_lock lock(mutex_);
  double next_write_seconds = 0;
  while (!is_finished_) {
    if (has_news_ && clock_.seconds() >= next_write_seconds) {
      const Stopwatch cost;
      write(lock);
      // An old run or a large record is written less often.
      const double pause = std::max(std::min(clock_.seconds() / 100, 60.0), 50 * cost.seconds());
      next_write_seconds = clock_.seconds() + pause;
    }
    if (finishing_.wait_for(lock, std::chrono::seconds(1), [this] { return is_finished_; })) return;
    // Nothing else wakes at a steady pace, whatever the run is doing.
    lock.unlock();
    if (is_cancelled(directory_)) request_stop();
    progress_.show_life();
    lock.lock();
  }
}

void Recorder::write(std::unique_lock<std::mutex>& lock) {
  record_.seconds = earlier_seconds_ + clock_.seconds();
  const Record snapshot = record_;
  has_news_ = false;
  lock.unlock();
  try {
    // A short run is not worth the wait for the disk.
    replace_file(
        directory_ / "run.h5", encode_record(snapshot),
        snapshot.seconds < sync_pause_seconds ? Durability::process_crash : Durability::power_loss);
  } catch (...) {
    // The run is worth more than its record.
    if (!std::exchange(has_warned_, true)) {
      progress_.warn(fmt::format("the record is not up to date: {}", current_error().what()));
    }
  }
  lock.lock();
}

}  // namespace wagner
