// Times a store through its ordinary interface, checksums and a commit included.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

namespace wagner::fs {

struct ThroughputOptions {
  // A free store, or a directory or missing path where a file is made for the while.
  std::filesystem::path path;
  // By default 1 GiB, or what a smaller store holds.
  std::optional<uint64_t> bytes;
  uint64_t block_bytes = uint64_t{1} << 20;
  // Appended to in turn, like the parts of a list. One is sequential.
  uint64_t open_files = 1;
  std::function<void(const std::string&)> warn;
};

struct Throughput {
  uint64_t bytes = 0;
  double write_seconds = 0;
  double read_seconds = 0;
};

Throughput measure_throughput(const ThroughputOptions& options);

}  // namespace wagner::fs
