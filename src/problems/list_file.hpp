// Lists in users' files. Opening one reads it through once, and refuses any fault with its place.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/descriptor.hpp"
#include "base/table.hpp"
#include "problems/problem.hpp"
#include "problems/value_list.hpp"

namespace wagner {

using Note = std::function<void(const std::string&)>;

struct FileFormat {
  // For file `number` of `files`.
  static FileFormat read(const Table& table, int bits, size_t number, size_t files);
  // Copies the keys that read() takes.
  static void write(const Table& table, Json& stated);

  int bits = 0;
  std::optional<Wide> modulus;  // every value must be below it
  std::string format;           // "hex", "npy", "hdf5", "raw", or empty to go by the file
  std::optional<uint64_t> skip_lines;
  std::string dataset;
  bool little_endian = false;  // of raw records
};

std::vector<std::string> with_file_keys(std::vector<std::string> keys);

// The bytes of a file, at any offset and from any thread.
class FileBytes {
 public:
  explicit FileBytes(const std::filesystem::path& path);

  const std::string& name() const { return name_; }
  uint64_t size() const { return size_; }
  // Fewer than `count` only at the end.
  std::string read(uint64_t offset, uint64_t count) const;
  std::string sha256() const;

 private:
  std::string name_;
  Descriptor descriptor_;
  uint64_t size_ = 0;
};

class ListFile : public ValueList {
 public:
  uint64_t size() const override { return size_; }
  void values(std::span<const uint64_t> indices, uint64_t* words) const override;
  double value_ns() const override { return held_.empty() ? 10.0 + format_.bits / 4.0 : 2; }

  virtual void read(uint64_t first, uint64_t count, uint64_t* words) const = 0;
  const InputFile& input() const { return input_; }
  // Reads all values into memory.
  void hold();

 protected:
  ListFile(FileBytes bytes, FileFormat format);
  // Says what is wrong with a value whose words are all read, if anything.
  std::optional<std::string> range_fault(const uint64_t* words) const;

  FileBytes bytes_;
  FileFormat format_;
  size_t words_;
  uint64_t size_ = 0;

 private:
  InputFile input_;
  std::vector<uint64_t> held_;
};

std::unique_ptr<ListFile> open_list_file(const std::filesystem::path& path,
                                         const FileFormat& format, const Note& note);

std::unique_ptr<ListFile> open_hex_list(FileBytes bytes, const FileFormat& format,
                                        const Note& note);
std::unique_ptr<ListFile> open_raw_list(FileBytes bytes, const FileFormat& format);
std::unique_ptr<ListFile> open_npy_list(FileBytes bytes, const FileFormat& format);
std::unique_ptr<ListFile> open_hdf5_list(FileBytes bytes, const FileFormat& format);

}  // namespace wagner
