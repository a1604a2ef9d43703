#include "problems/list_file.hpp"

#include <fcntl.h>
#include <gcrypt.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "crypto/library_hash.hpp"

namespace wagner {

std::vector<std::string> with_file_keys(std::vector<std::string> keys) {
  keys.insert(keys.end(), {"format", "skip_lines", "dataset", "byte_order"});
  return keys;
}

FileFormat FileFormat::read(const Table& table, int bits, size_t number, size_t files) {
  const auto one_of = [&](const std::string& key, const auto& values) {
    if (values.size() != 1 && values.size() != files) {
      table.refuse_key(key,
                       fmt::format("must be one value, or one for each of the {} files", files));
    }
    return values[number % values.size()];
  };
  FileFormat format{.bits = bits};
  if (table.has("format")) format.format = table.choice("format", {"hex", "npy", "hdf5", "raw"});
  if (table.has("skip_lines")) {
    format.skip_lines = one_of("skip_lines", table.integers("skip_lines", 0, INT32_MAX));
  }
  if (table.has("dataset")) format.dataset = one_of("dataset", table.texts("dataset"));
  format.little_endian =
      table.has("byte_order") && table.choice("byte_order", {"big", "little"}) == "little";
  return format;
}

void FileFormat::write(const Table& table, Json& stated) {
  for (const std::string& key : with_file_keys({})) {
    if (table.has(key)) stated[key] = table.json().at(key);
  }
}

FileBytes::FileBytes(const std::filesystem::path& path)
    : name_(path.string()), descriptor_(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  struct stat status{};
  if (!descriptor_.is_open() || fstat(descriptor_.get(), &status) != 0) {
    refuse("cannot read {}: {}; paths are relative to the configuration", name_,
           std::strerror(errno));
  }
  if (!S_ISREG(status.st_mode)) refuse("{} is not a plain file; save the list in one", name_);
  size_ = status.st_size;
}

std::string FileBytes::read(uint64_t offset, uint64_t count) const {
  std::string bytes(std::min(count, size_ - std::min(size_, offset)), '\0');
  for (size_t done = 0; done < bytes.size();) {
    const ssize_t got = pread(descriptor_.get(), &bytes[done], bytes.size() - done,
                              static_cast<off_t>(offset + done));
    if (got < 0 && errno == EINTR) continue;
    if (got <= 0)
      fault("cannot read {}: {}", name_, got == 0 ? "it has shrunk" : std::strerror(errno));
    done += got;
  }
  return bytes;
}

std::string FileBytes::sha256() const {
  start_libgcrypt();
  gcry_md_hd_t handle = nullptr;
  if (gcry_md_open(&handle, GCRY_MD_SHA256, 0) != 0) fault("libgcrypt offers no SHA-256");
  const std::unique_ptr<gcry_md_handle, void (*)(gcry_md_hd_t)> owner(handle, gcry_md_close);
  for (uint64_t offset = 0; offset < size_; offset += MiB) {
    const std::string piece = read(offset, MiB);
    gcry_md_write(handle, piece.data(), piece.size());
  }
  return to_hex({gcry_md_read(handle, 0), 32});
}

ListFile::ListFile(FileBytes bytes, FileFormat format)
    : bytes_(std::move(bytes)),
      format_(std::move(format)),
      words_(words_for(format_.bits)),
      input_{std::filesystem::absolute(bytes_.name()).lexically_normal(), bytes_.sha256()} {}

std::optional<std::string> ListFile::range_fault(const uint64_t* words) const {
  if (format_.modulus && !(Wide::of({words, words_}) < *format_.modulus)) {
    return "is not below the modulus; reduce it";
  }
  if (format_.bits % 64 != 0 && words[words_ - 1] >> (format_.bits % 64) != 0) {
    return fmt::format("has more than {} bits; raise the width, or cut the value", format_.bits);
  }
  return std::nullopt;
}

void ListFile::hold() {
  held_.resize(size_ * words_);
  read(0, size_, held_.data());
}

void ListFile::values(std::span<const uint64_t> indices, uint64_t* words) const {
  for (size_t at = 0; at < indices.size();) {
    size_t run = 1;
    while (at + run < indices.size() && indices[at + run] == indices[at] + run) ++run;
    uint64_t* out = words + at * words_;
    if (!held_.empty()) {
      std::copy_n(&held_[indices[at] * words_], run * words_, out);
    } else if (at > 0 && run == 1 && indices[at] == indices[at - 1]) {
      std::copy_n(out - words_, words_, out);
    } else {
      read(indices[at], run, out);
    }
    at += run;
  }
}

std::unique_ptr<ListFile> open_list_file(const std::filesystem::path& path,
                                         const FileFormat& format, const Note& note) {
  FileBytes bytes(path);
  const std::string start = bytes.read(0, 8);
  const std::string ending = lower_case(path.extension().string());
  const auto is = [&](std::string_view name, bool looks_so) {
    return format.format.empty() ? looks_so : format.format == name;
  };
  std::unique_ptr<ListFile> file;
  if (is("npy", start.starts_with("\x93NUMPY") || ending == ".npy")) {
    file = open_npy_list(std::move(bytes), format);
  } else if (is("hdf5", start.starts_with("\x89HDF") || ending == ".h5" || ending == ".hdf5")) {
    file = open_hdf5_list(std::move(bytes), format);
  } else if (is("raw", ending == ".bin" || ending == ".raw")) {
    file = open_raw_list(std::move(bytes), format);
  } else {
    file = open_hex_list(std::move(bytes), format, note);
  }
  if (file->size() == 0) refuse("{} holds no values; a list needs at least one", path.string());
  return file;
}

}  // namespace wagner
