// Files of distinguished points. They only grow, in records that each carry a checksum, so a crash
// or a bad sector costs only the records that it touches. docs/collide.md gives the format.
#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <optional>

#include "base/descriptor.hpp"
#include "rho/point_search.hpp"
#include "rho/walk.hpp"

namespace wagner {

class PointReader {
 public:
  // Refuses a file that cannot be read, or that a later release wrote.
  explicit PointReader(std::filesystem::path path);

  const std::filesystem::path& path() const { return path_; }
  // False for a file of another kind, or one whose header is damaged.
  bool has_header() const { return header_checksum_.has_value(); }
  const std::string& identity() const { return identity_; }
  // Nothing unless the points were made by this walk.
  std::optional<TrailRules> rules_for(const Walk& walk) const;

  // The next few thousand points, or nothing at the end.
  std::optional<PointBatch> read();
  uint64_t damaged_records() const { return damaged_records_; }

 private:
  std::filesystem::path path_;
  std::ifstream stream_;
  std::optional<uint64_t> header_checksum_;
  std::string identity_;
  uint64_t identity_hash_ = 0;
  TrailRules rules_;
  uint64_t damaged_records_ = 0;
};

class PointWriter {
 public:
  // Appends to the file if there is one, which must have the same walk and rules.
  PointWriter(std::filesystem::path path, const Walk& walk, const TrailRules& rules);

  void append(const PointBatch& batch);
  // All that was appended is durable on return.
  void sync();
  uint64_t file_bytes() const { return end_offset_; }

 private:
  // Leaves fewer than a record's points pending, or nothing if `all`.
  void write_pending(bool all);
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  Descriptor file_;
  uint64_t header_checksum_ = 0;
  uint64_t end_offset_ = 0;
  PointBatch pending_;
};

}  // namespace wagner
