// Keeps run.h5 up to date from a thread of its own, so that recording costs the run no I/O.
// Only the leader has one. Calls are safe in any thread.
#pragma once

#include <condition_variable>
#include <filesystem>
#include <mutex>
#include <thread>

#include "base/json.hpp"
#include "base/stopwatch.hpp"
#include "run/progress.hpp"
#include "run/record.hpp"

namespace wagner {

class Recorder {
 public:
  // Continues the directory's record if it is that of the same run as `blank`, else begins with
  // `blank`. `start` describes this start of the run, and `clock` has run since then.
  Recorder(const std::filesystem::path& directory, const Record& blank, const Json& start,
           Stopwatch clock, Progress& progress);
  ~Recorder();

  // Times in `rows` are those of `clock`.
  void add_step(const std::string& list, std::vector<StepRow> rows);
  void add_round(uint64_t round, double chance, uint64_t solutions);
  void set_text(std::string Record::* member, std::string text);
  // Writes the record for the last time.
  void finish(const std::string& state);

 private:
  Record earlier_record(const Record& blank) const;
  void keep_writing();
  void write(std::unique_lock<std::mutex>& lock);

  const std::filesystem::path directory_;
  const Stopwatch clock_;
  Progress& progress_;
  Record record_;
  const double earlier_seconds_;
  StepFolder folder_;
  bool has_news_ = true;
  bool has_warned_ = false;
  bool is_finished_ = false;
  std::mutex mutex_;
  std::condition_variable finishing_;
  std::thread writer_;
};

}  // namespace wagner
