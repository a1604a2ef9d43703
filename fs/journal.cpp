#include "fs/journal.hpp"

#include <algorithm>
#include <iterator>
#include <map>

#include "fs/placed_extents.hpp"

namespace wagner::fs {
namespace {

void require_room(const Volume& volume, const Pages& frame) {
  if (frame.size() <= volume.slice().area_bytes) return;
  fail(Error::Kind::full, "the table of files in {} has outgrown its {}; use larger extents",
       volume.device().name(), in_mib(volume.slice().area_bytes));
}

}  // namespace

Journal::Journal(const Volumes& volumes, uint64_t extent_bytes, const Warn& warn)
    : volumes_(volumes) {
  for (const auto& volume : volumes) device_ids_.push_back(volume->id());
  if (load(warn)) return;
  for (const auto& volume : volumes) {
    // A file that a run created can grow, so only formatted devices fail here.
    volume->grow(extent_bytes);
    if (volume->slice().capacity_bytes() >= extent_bytes) continue;
    decline("{} is too small: this rank's share holds {}, less than one extent of {}",
            volume->device().name(), in_mib(volume->slice().capacity_bytes()),
            in_mib(extent_bytes));
  }
  reset(extent_bytes);
}

// Returns whether there is anything to go on from.
bool Journal::load(const Warn& warn) {
  std::map<std::pair<const Volume*, int>, uint64_t> generations_found;
  for (const auto& volume : volumes_) {
    if (!volume->is_started()) continue;
    // A killed process may have left a commit that can be read, but would not outlast a power cut.
    volume->device().sync();
    const Slice slice = volume->slice();
    for (const int area : {0, 1}) {
      std::optional<Commit> commit =
          read_commit(volume->device(), slice.area_offset(area), slice.area_bytes);
      if (commit && commit->device_ids != device_ids_) {
        if (commit->generation == 0) continue;
        decline(
            "{0} was one of {1} store path(s) when this run began. Give the same ones in the "
            "same order, or start afresh after `wagner store format --force {0}`",
            volume->device().name(), commit->device_ids.size());
      }
      if (!commit || !fits_devices(*commit)) continue;
      generations_found[{volume.get(), area}] = commit->generation;
      if (areas_[area] && areas_[area]->generation >= commit->generation) continue;
      areas_[area] = std::make_shared<Commit>(std::move(*commit));
    }
  }
  // The run was cut short while it claimed its devices, or while it released them.
  if (!std::ranges::all_of(volumes_, &Volume::is_started)) return false;

  const std::string name = volumes_[0]->device().name();
  if (!areas_[0] && !areas_[1]) {
    warn(fmt::format("{} has no intact commit; it starts empty", name));
    return false;
  }
  current_ = !areas_[0] || (areas_[1] && areas_[1]->generation > areas_[0]->generation) ? 1 : 0;
  auto& other = areas_[1 - current_];
  if (other && other->extent_bytes != current().extent_bytes) other = nullptr;
  if (const std::string damage = find_damage_since_previous(); !damage.empty()) {
    warn(damage + "; what was written since the last sync is built again");
    areas_[current_] = other;
    current_ = 1 - current_;
  }
  if (!other) {
    warn(fmt::format("a commit in {} is torn or damaged; using the intact one", name));
    other = areas_[current_];
  }
  // A device that missed a write holds a commit whose extents are about to be used again.
  for (const int area : {current_, 1 - current_}) {
    for (const auto& volume : volumes_) {
      const auto found = generations_found.find({volume.get(), area});
      if (found != generations_found.end() && found->second == areas_[area]->generation) continue;
      const Pages frame = encode(*areas_[area]);
      require_room(*volume, frame);
      volume->device().write(frame.span(), volume->slice().area_offset(area));
      volume->device().sync();
    }
  }
  return current().generation != 0;
}

bool Journal::fits_devices(const Commit& commit) const {
  return std::ranges::all_of(volumes_, [&](const auto& volume) {
    return place_extents(commit, volume->id(), volume->slice()).has_value();
  });
}

// A draft may have outlasted a power cut without its extents.
std::string Journal::find_damage_since_previous() const {
  if (previous() == nullptr) return "";
  const Pages buffer(uint64_t{1} << 20);
  for (const auto& volume : volumes_) {
    const auto extents_of = [&](const Commit& commit) {
      return place_extents(commit, volume->id(), volume->slice())
          .value_or(std::vector<PlacedExtent>());
    };
    std::vector<PlacedExtent> written;
    std::ranges::set_difference(extents_of(current()), extents_of(*previous()),
                                std::back_inserter(written));
    for (const PlacedExtent& extent : written) {
      const std::string complaint = find_damage(volume->device(), extent, buffer);
      if (complaint.empty()) continue;
      return fmt::format("the extent at byte {} of {} {}", extent.offset, volume->device().name(),
                         complaint);
    }
  }
  return "";
}

const Commit* Journal::previous() const {
  const Commit* other = areas_[1 - current_].get();
  return other != nullptr && other->generation != current().generation ? other : nullptr;
}

void Journal::write(Commit commit) {
  commit.generation = current().generation + 1;
  commit.extent_bytes = current().extent_bytes;
  commit.device_ids = device_ids_;
  // The extents of the previous commit become free, so a power cut must not bring it back.
  if (!is_draft_) keep_only(current().generation);
  const int area = is_draft_ ? current_ : 1 - current_;
  write_area(area, std::make_shared<Commit>(std::move(commit)));
  current_ = area;
  is_draft_ = true;
}

void Journal::sync() {
  if (!is_draft_) return;
  for (const auto& volume : volumes_) volume->device().sync();
  is_draft_ = false;
}

void Journal::keep_only(uint64_t generation) {
  sync();
  if (generation != current().generation) {
    if (previous() != nullptr && previous()->generation == generation) {
      current_ = 1 - current_;
    } else {
      reset(current().extent_bytes);
    }
  }
  if (previous() != nullptr) replace_other_area(areas_[current_]);
}

void Journal::reset(uint64_t extent_bytes) {
  replace_other_area(
      std::make_shared<Commit>(Commit{.extent_bytes = extent_bytes, .device_ids = device_ids_}));
  current_ = 1 - current_;
  replace_other_area(areas_[current_]);
}

void Journal::write_area(int area, std::shared_ptr<const Commit> commit) {
  const Pages frame = encode(*commit);
  for (const auto& volume : volumes_) require_room(*volume, frame);
  for (const auto& volume : volumes_)
    volume->device().write(frame.span(), volume->slice().area_offset(area));
  areas_[area] = std::move(commit);
}

void Journal::replace_other_area(std::shared_ptr<const Commit> commit) {
  write_area(1 - current_, std::move(commit));
  for (const auto& volume : volumes_) volume->device().sync();
}

}  // namespace wagner::fs
