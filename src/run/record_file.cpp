// run.h5 is built in memory and replaced whole. HDF5 never touches the disk, so a kill cannot tear
// the file and nothing needs a lock.
#include <xxhash.h>

#include <array>
#include <cstddef>
#include <utility>

#include "base/error.hpp"
#include "base/units.hpp"
#include "run/hdf5.hpp"
#include "run/record.hpp"

namespace wagner {
namespace {

constexpr uint64_t record_version = 1;

template <typename Result>
Result checked(Result result) {
  if (result < 0) fault("the HDF5 library failed");
  return result;
}

using Handle = Hdf5Handle;

#define WAGNER_COLUMN(Row, name)        \
  checked(H5Tinsert(                    \
      type, #name, offsetof(Row, name), \
      std::is_same_v<decltype(Row::name), double> ? H5T_NATIVE_DOUBLE : H5T_NATIVE_UINT64))

Handle step_type() {
  Handle type(H5Tcreate(H5T_COMPOUND, sizeof(StepRow)));
  WAGNER_COLUMN(StepRow, list);
  WAGNER_COLUMN(StepRow, rank);
  WAGNER_COLUMN(StepRow, start);
  WAGNER_COLUMN(StepRow, round);
  WAGNER_COLUMN(StepRow, repeats);
  WAGNER_COLUMN(StepRow, start_seconds);
  WAGNER_COLUMN(StepRow, end_seconds);
  WAGNER_COLUMN(StepRow, seconds);
  WAGNER_COLUMN(StepRow, disk_wait_seconds);
  WAGNER_COLUMN(StepRow, network_wait_seconds);
  WAGNER_COLUMN(StepRow, entries_in);
  WAGNER_COLUMN(StepRow, entries_out);
  WAGNER_COLUMN(StepRow, bytes_read);
  WAGNER_COLUMN(StepRow, bytes_written);
  WAGNER_COLUMN(StepRow, bytes_sent);
  WAGNER_COLUMN(StepRow, parts);
  WAGNER_COLUMN(StepRow, smallest_part);
  WAGNER_COLUMN(StepRow, largest_part);
  return type;
}

Handle round_type() {
  Handle type(H5Tcreate(H5T_COMPOUND, sizeof(RoundRow)));
  WAGNER_COLUMN(RoundRow, round);
  WAGNER_COLUMN(RoundRow, seconds);
  WAGNER_COLUMN(RoundRow, chance);
  WAGNER_COLUMN(RoundRow, solutions);
  return type;
}

#undef WAGNER_COLUMN

Handle text_type() {
  Handle type(H5Tcopy(H5T_C_S1));
  checked(H5Tset_size(type, H5T_VARIABLE));
  checked(H5Tset_cset(type, H5T_CSET_UTF8));
  return type;
}

Handle in_memory() {
  // Errors are reported as exceptions, not printed.
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  Handle access(H5Pcreate(H5P_FILE_ACCESS));
  checked(H5Pset_fapl_core(access, 64 * KiB, false));
  return access;
}

// The core driver looks for a file of this name, and none can exist.
constexpr const char* no_path = "/dev/null/run.h5";

void write_attribute(hid_t file, const char* name, hid_t type, const void* value) {
  const Handle space(H5Screate(H5S_SCALAR));
  const Handle attribute(H5Acreate2(file, name, type, space, H5P_DEFAULT, H5P_DEFAULT));
  checked(H5Awrite(attribute, type, value));
}

template <typename Value>
Value read_attribute(hid_t file, const char* name, hid_t type) {
  Value value{};
  checked(H5Aread(Handle(H5Aopen(file, name, H5P_DEFAULT)), type, static_cast<void*>(&value)));
  return value;
}

void write_dataset(hid_t file, const char* name, hid_t type, const Handle& space,
                   const void* data) {
  const Handle dataset(H5Dcreate2(file, name, type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
  if (data != nullptr) checked(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, data));
}

template <typename Row>
void write_rows(hid_t file, const char* name, hid_t type, const std::vector<Row>& rows) {
  const hsize_t count = rows.size();
  write_dataset(file, name, type, Handle(H5Screate_simple(1, &count, nullptr)),
                static_cast<const void*>(rows.data()));
}

template <typename Row>
std::vector<Row> read_rows(hid_t file, const char* name, hid_t type) {
  const Handle dataset(H5Dopen2(file, name, H5P_DEFAULT));
  std::vector<Row> rows(checked(H5Sget_simple_extent_npoints(Handle(H5Dget_space(dataset)))));
  if (rows.empty()) return rows;
  checked(H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, static_cast<void*>(rows.data())));
  return rows;
}

std::string adopt_text(char* allocated) {
  std::string text = allocated == nullptr ? "" : allocated;
  H5free_memory(allocated);
  return text;
}

using NamedText = std::pair<const char*, std::string Record::*>;
constexpr std::array<NamedText, 3> text_attributes{
    {{"command", &Record::command}, {"id", &Record::id}, {"state", &Record::state}}};
constexpr std::array<NamedText, 4> text_datasets{{{"config", &Record::config},
                                                  {"prediction", &Record::prediction},
                                                  {"solutions", &Record::solutions},
                                                  {"starts", &Record::starts}}};

std::string trailer_of(std::string_view image) {
  return fmt::format("{:016x}", XXH3_64bits(image.data(), image.size()));
}

}  // namespace

std::string encode_record(const Record& record) {
  const std::lock_guard lock(hdf5_library_mutex);
  const Handle file(H5Fcreate(no_path, H5F_ACC_TRUNC, H5P_DEFAULT, in_memory()));
  const Handle text = text_type();
  const char* format = "wagner-record";
  write_attribute(file, "format", text, static_cast<const void*>(&format));
  write_attribute(file, "version", H5T_NATIVE_UINT64, &record_version);
  write_attribute(file, "seed", H5T_NATIVE_UINT64, &record.seed);
  write_attribute(file, "seconds", H5T_NATIVE_DOUBLE, &record.seconds);
  for (const auto& [name, member] : text_attributes) {
    const char* value = (record.*member).c_str();
    write_attribute(file, name, text, static_cast<const void*>(&value));
  }
  for (const auto& [name, member] : text_datasets) {
    const char* value = (record.*member).c_str();
    write_dataset(file, name, text, Handle(H5Screate(H5S_SCALAR)),
                  static_cast<const void*>(&value));
  }
  std::vector<const char*> names;
  names.reserve(record.list_names.size());
  for (const auto& name : record.list_names) names.push_back(name.c_str());
  write_rows(file, "list_names", text, names);
  write_rows(file, "steps", step_type(), record.steps);
  write_rows(file, "rounds", round_type(), record.rounds);

  checked(H5Fflush(file, H5F_SCOPE_LOCAL));
  std::string image(checked(H5Fget_file_image(file, nullptr, 0)), '\0');
  checked(H5Fget_file_image(file, image.data(), image.size()));
  return image + trailer_of(image);
}

std::optional<Record> decode_record(std::string_view content) {
  // HDF5 can crash on a damaged file, so it gets only intact ones.
  const size_t trailer_bytes = trailer_of("").size();
  if (content.size() <= trailer_bytes) return std::nullopt;
  std::string image(content.substr(0, content.size() - trailer_bytes));
  if (!content.ends_with(trailer_of(image))) return std::nullopt;

  const std::lock_guard lock(hdf5_library_mutex);
  const Handle access = in_memory();
  checked(H5Pset_file_image(access, image.data(), image.size()));
  const Handle file(H5Fopen(no_path, H5F_ACC_RDONLY, access));
  if (read_attribute<uint64_t>(file, "version", H5T_NATIVE_UINT64) > record_version) {
    return std::nullopt;
  }
  const Handle text = text_type();
  Record record;
  record.seed = read_attribute<uint64_t>(file, "seed", H5T_NATIVE_UINT64);
  record.seconds = read_attribute<double>(file, "seconds", H5T_NATIVE_DOUBLE);
  for (const auto& [name, member] : text_attributes) {
    record.*member = adopt_text(read_attribute<char*>(file, name, text));
  }
  for (const auto& [name, member] : text_datasets) {
    record.*member = adopt_text(read_rows<char*>(file, name, text).at(0));
  }
  for (char* name : read_rows<char*>(file, "list_names", text)) {
    record.list_names.push_back(adopt_text(name));
  }
  record.steps = read_rows<StepRow>(file, "steps", step_type());
  record.rounds = read_rows<RoundRow>(file, "rounds", round_type());
  return record;
}

}  // namespace wagner
