#include "rho/point_file.hpp"

#include <fcntl.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "base/error.hpp"
#include "base/files.hpp"

namespace wagner {
namespace {

constexpr uint32_t point_file_version = 1;
constexpr std::array<char, 16> point_file_magic{"wagner-points\n"};
constexpr size_t record_bytes = 512;
constexpr size_t record_points = 30;

// Later versions keep the places of the magic, the version and the checksum.
struct PointHeader {
  std::array<char, 16> magic = point_file_magic;
  uint32_t version = point_file_version;
  int32_t criterion = 0;
  double mean_steps = 0;
  uint64_t identity_hash = 0;
  std::array<char, 464> identity{};  // its start, for messages
  uint64_t checksum = 0;
};

struct PointRecord {
  std::array<StoredPoint, record_points> points{};
  uint64_t count = 0;
  uint64_t steps = 0;  // since the record before
  uint64_t reserved = 0;
  uint64_t checksum = 0;  // seeded with the header's
};

static_assert(sizeof(PointHeader) == record_bytes && sizeof(PointRecord) == record_bytes);

uint64_t record_checksum(const void* record, uint64_t seed) {
  return XXH3_64bits_withSeed(record, record_bytes - sizeof(uint64_t), seed);
}

uint64_t hash_of_identity(const std::string& identity) {
  return XXH3_64bits(identity.data(), identity.size());
}

}  // namespace

PointReader::PointReader(std::filesystem::path path)
    : path_(std::move(path)), stream_(path_, std::ios::binary) {
  if (!stream_) refuse("cannot read {}: {}", path_.string(), std::strerror(errno));
  PointHeader header;
  if (!stream_.read(reinterpret_cast<char*>(&header), record_bytes) ||
      header.magic != point_file_magic || header.checksum != record_checksum(&header, 0)) {
    return;
  }
  if (header.version != point_file_version) {
    refuse("{} has version {}; read it with a later release of wagner", path_.string(),
           header.version);
  }
  header_checksum_ = header.checksum;
  identity_.assign(header.identity.begin(), std::ranges::find(header.identity, '\0'));
  identity_hash_ = header.identity_hash;
  rules_ = {header.criterion, header.mean_steps};
}

std::optional<TrailRules> PointReader::rules_for(const Walk& walk) const {
  if (!has_header() || identity_hash_ != hash_of_identity(walk.identity()) ||
      walk.rules_near(std::max(1.0, rules_.mean_steps)).criterion != rules_.criterion) {
    return std::nullopt;
  }
  return rules_;
}

std::optional<PointBatch> PointReader::read() {
  constexpr int batch_records = 512;
  if (!stream_ || !has_header()) return std::nullopt;
  PointBatch batch;
  PointRecord record;
  for (int i = 0; i < batch_records && stream_.read(reinterpret_cast<char*>(&record), record_bytes);
       ++i) {
    if (record.checksum != record_checksum(&record, *header_checksum_) ||
        record.count > record_points) {
      ++damaged_records_;
      continue;
    }
    batch.steps += record.steps;
    batch.points.insert(batch.points.end(), record.points.begin(),
                        record.points.begin() + record.count);
  }
  if (stream_.bad()) fault("cannot read {}: {}", path_.string(), std::strerror(errno));
  return batch;
}

PointWriter::PointWriter(std::filesystem::path path, const Walk& walk, const TrailRules& rules)
    : path_(std::move(path)) {
  const std::string identity = walk.identity();
  PointHeader header{.criterion = rules.criterion,
                     .mean_steps = rules.mean_steps,
                     .identity_hash = hash_of_identity(identity)};
  identity.copy(header.identity.data(), header.identity.size());
  header_checksum_ = header.checksum = record_checksum(&header, 0);
  if (!std::filesystem::exists(path_)) {
    replace_file(path_, {reinterpret_cast<const char*>(&header), record_bytes});
  }
  file_ = Descriptor(open(path_.c_str(), O_WRONLY | O_CLOEXEC));
  if (!file_.is_open()) fail();
  // The next record covers one that was torn.
  end_offset_ = std::filesystem::file_size(path_) / record_bytes * record_bytes;
}

void PointWriter::append(const PointBatch& batch) {
  pending_.steps += batch.steps;
  pending_.points.insert(pending_.points.end(), batch.points.begin(), batch.points.end());
  write_pending(false);
}

void PointWriter::sync() {
  write_pending(true);
  if (fdatasync(file_.get()) != 0) fail();
}

void PointWriter::write_pending(bool all) {
  std::vector<PointRecord> records;
  std::span<const StoredPoint> rest = pending_.points;
  while (rest.size() >= record_points || (all && (!rest.empty() || pending_.steps > 0))) {
    PointRecord& record = records.emplace_back();
    record.count = std::min(rest.size(), record_points);
    record.steps = std::exchange(pending_.steps, 0);
    std::ranges::copy(rest.first(record.count), record.points.begin());
    record.checksum = record_checksum(&record, header_checksum_);
    rest = rest.subspan(record.count);
  }
  pending_.points.erase(pending_.points.begin(), pending_.points.end() - std::ssize(rest));

  for (auto bytes = std::as_bytes(std::span(records)); !bytes.empty();) {
    const ssize_t count =
        pwrite(file_.get(), bytes.data(), bytes.size(), static_cast<off_t>(end_offset_));
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) fail();
    bytes = bytes.subspan(count);
    end_offset_ += count;
  }
}

void PointWriter::fail() const {
  fault("cannot write {}: {}", path_.string(), std::strerror(errno));
}

}  // namespace wagner
