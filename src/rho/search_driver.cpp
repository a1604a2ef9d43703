#include "rho/search_driver.hpp"

#include <algorithm>
#include <cmath>

#include "base/units.hpp"
#include "rho/point_file.hpp"
#include "rho/point_search.hpp"
#include "rho/search_meter.hpp"
#include "run/stop.hpp"

namespace wagner {
namespace {

SearchBudget search_budget(const Run& run) {
  return {static_cast<uint64_t>(run.world().ranks()),
          static_cast<uint64_t>(run.resources().threads), run.resources().memory_bytes};
}

std::filesystem::path point_file_at(const std::filesystem::path& place,
                                    const SearchRequest& request) {
  return std::filesystem::is_directory(place) ? place / (request.name + ".points") : place;
}

std::filesystem::path own_point_file(const Run& run, const SearchRequest& request) {
  return run.directory() / (request.name + ".points");
}

bool is_point_file(const std::filesystem::path& path) {
  return std::filesystem::exists(path) && PointReader(path).has_header();
}

// The rules that the request and all files of points call for, if any do.
std::optional<TrailRules> required_rules(const Run& run, const Walk& walk,
                                         const SearchRequest& request) {
  std::optional<TrailRules> rules;
  std::string source = "--trail-bits";
  if (request.trail_bits) rules = walk.rules_near(std::exp2(*request.trail_bits));
  std::vector<std::filesystem::path> places = request.merged;
  if (const auto own = own_point_file(run, request); is_point_file(own)) places.push_back(own);
  for (const std::filesystem::path& place : places) {
    const PointReader reader(point_file_at(place, request));
    const std::string name = reader.path().string();
    if (!reader.has_header()) {
      refuse("{} is not a file of points, or its header is damaged; name another run's directory",
             name);
    }
    const std::optional<TrailRules> stored = reader.rules_for(walk);
    if (!stored) {
      refuse("{} holds points of another search ({}), not of this one ({}); leave it out", name,
             reader.identity(), walk.identity());
    }
    if (rules && rules->criterion != stored->criterion) {
      refuse(
          "{} has trails of 2^{:.0f} steps and {} has 2^{:.0f}; runs that share points need the "
          "same --trail-bits",
          name, std::log2(stored->mean_steps), source, std::log2(rules->mean_steps));
    }
    rules = stored;
    source = name;
  }
  return rules;
}

class SearchDriver {
 public:
  SearchDriver(Run& run, const Walk& walk, const SearchRequest& request)
      : run_(run),
        world_(run.world()),
        request_(request),
        shape_(shape_search(walk, search_budget(run), check_point_search(run, walk, request))),
        search_(world_, walk, shape_) {
    on_leader([&] {
      const std::filesystem::path own = own_point_file(run, request);
      if (std::filesystem::exists(own) && !is_point_file(own)) {
        run.progress().warn(own.string() + " has a damaged header; the search starts again");
        std::filesystem::rename(own, own.string() + ".damaged");
      }
      writer_.emplace(own, walk, shape_.rules);
    });
  }

  SearchResult search() {
    run_.progress().say(fmt::format(
        "Expecting {} {} in trails of {}: {} at a time on each of {} threads, with a table of {}",
        format_count(shape_.expected_steps), request_.step_unit,
        format_count(shape_.rules.mean_steps), shape_.lanes,
        world_.ranks() * run_.resources().threads,
        format_bytes(shape_.table_slots * sizeof(StoredPoint) * world_.ranks())));
    load(own_point_file(run_, request_), result_.steps, result_.points);
    for (const auto& place : request_.merged) {
      load(point_file_at(place, request_), merged_steps_, result_.merged_points);
    }
    if (!is_over()) walk();
    return result_;
  }

 private:
  void on_leader(const std::function<void()>& work) const {
    world_.together([&] {
      if (world_.is_leader()) work();
    });
  }

  bool is_over() const { return result_.answer || world_.any(stop_requested()); }

  // Returns the steps that it took.
  uint64_t look_up(const PointBatch& batch) {
    const Resolution resolution = search_.look_up(batch.points);
    result_.answer = resolution.answer;
    return resolution.steps;
  }

  void load(const std::filesystem::path& path, uint64_t& steps, uint64_t& points) {
    std::optional<PointReader> reader;
    on_leader([&] { reader.emplace(path); });
    const uint64_t points_before = points;
    while (!is_over()) {
      const std::string bytes = world_.on_leader([&] {
        const std::optional<PointBatch> batch = reader->read();
        return batch ? encode_batch(*batch) : "";
      });
      if (bytes.empty()) break;
      PointBatch batch;
      append_batch(batch, bytes);
      steps += batch.steps;
      points += batch.points.size();
      result_.steps += look_up(batch);
    }
    if (points > points_before) {
      run_.progress().say(
          fmt::format("Read {} points from {}", points - points_before, path.string()));
    }
    if (reader && reader->damaged_records() > 0) {
      run_.progress().warn(fmt::format("{} has {} damaged records; their work is repeated",
                                       path.string(), reader->damaged_records()));
    }
  }

  void walk() {
    // Every start knows more points than the one before, and so draws other trails.
    const uint64_t known = result_.points + result_.merged_points;
    search_.start_walkers(run_.resources().threads, Random(run_.seed(), known).next());
    SearchMeter meter(run_, request_.title, request_.step_unit, shape_.expected_steps, all_steps());
    do {
      walk_stretch(meter);
    } while (!is_over());
  }

  void walk_stretch(SearchMeter& meter) {
    const uint64_t bytes_before = writer_ ? writer_->file_bytes() : 0;
    do {
      const PointBatch batch = search_.walk_round();
      on_leader([&] { writer_->append(batch); });
      result_.steps += batch.steps + look_up(batch);
      result_.points += batch.points.size();
      meter.show(all_steps());
    } while (!is_over() && !meter.stretch_is_over());

    const Stopwatch saving;
    on_leader([&] { writer_->sync(); });
    if (request_.save_checkpoint) request_.save_checkpoint();
    StepRecord mine = search_.take_tally();
    mine.list = request_.name;
    mine.disk_wait_seconds = saving.seconds();
    if (writer_) mine.bytes_written = writer_->file_bytes() - bytes_before;
    meter.end_stretch(mine, all_steps(), result_.answer.has_value());
    warn_if_crowded();
  }

  uint64_t all_steps() const { return result_.steps + merged_steps_; }

  void warn_if_crowded() {
    if (!said_crowded_ && search_.table().replaced() > shape_.table_slots / 100) {
      said_crowded_ = true;
      if (world_.is_leader()) {
        run_.progress().warn("the table is full and forgets points; resume with more --memory");
      }
    }
  }

  Run& run_;
  const World& world_;
  const SearchRequest& request_;
  const SearchShape shape_;
  PointSearch search_;
  std::optional<PointWriter> writer_;  // the leader's
  SearchResult result_;
  uint64_t merged_steps_ = 0;
  bool said_crowded_ = false;
};

}  // namespace

TrailRules check_point_search(Run& run, const Walk& walk, const SearchRequest& request) {
  const auto fields = run.world().on_leader([&] {
    const TrailRules rules =
        shape_search(walk, search_budget(run), required_rules(run, walk, request)).rules;
    return fmt::format("{} {}", rules.criterion, rules.mean_steps);
  });
  return {std::stoi(fields), std::stod(fields.substr(fields.find(' ')))};
}

SearchResult run_point_search(Run& run, const Walk& walk, const SearchRequest& request) {
  return SearchDriver(run, walk, request).search();
}

}  // namespace wagner
