// A dataset of integers in an HDF5 file.
#include <fmt/format.h>

#include <array>
#include <mutex>

#include "base/error.hpp"
#include "problems/record_list.hpp"
#include "run/hdf5.hpp"

namespace wagner {
namespace {

hid_t open_hdf5_file(const std::string& name) {
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  const Hdf5Handle access(H5Pcreate(H5P_FILE_ACCESS));
  H5Pset_file_locking(access, false, true);
  const hid_t file = H5Fopen(name.c_str(), H5F_ACC_RDONLY, access);
  if (file < 0) refuse("{} is truncated, or is not HDF5; save it again", name);
  return file;
}

hid_t open_dataset(hid_t file, const std::string& file_name, const std::string& wanted) {
  std::vector<std::string> names;
  H5Lvisit(
      file, H5_INDEX_NAME, H5_ITER_INC,
      [](hid_t group, const char* name, const H5L_info_t*, void* found) {
        const Hdf5Handle dataset(H5Dopen2(group, name, H5P_DEFAULT));
        if (dataset >= 0) static_cast<std::vector<std::string>*>(found)->emplace_back(name);
        return 0;
      },
      &names);
  const std::string name = wanted.empty() && names.size() == 1 ? names[0] : wanted;
  const hid_t dataset = name.empty() ? -1 : H5Dopen2(file, name.c_str(), H5P_DEFAULT);
  if (dataset < 0) {
    refuse("{} has the datasets [{}]; name one of them with the key `dataset`", file_name,
           fmt::join(names, ", "));
  }
  return dataset;
}

class Hdf5List : public RecordList {
 public:
  Hdf5List(FileBytes bytes, const FileFormat& format)
      : RecordList(std::move(bytes), format),
        file_(open_hdf5_file(bytes_.name())),
        dataset_(open_dataset(file_, bytes_.name(), format.dataset)),
        type_(H5Dget_type(dataset_)) {
    const Hdf5Handle space(H5Dget_space(dataset_));
    dimensions_ = H5Sget_simple_extent_ndims(space);
    if (H5Tget_class(type_) != H5T_INTEGER || dimensions_ < 1 || dimensions_ > 2) {
      refuse("{}: the dataset is not integers in one or two dimensions; save it as uint64 or uint8",
             bytes_.name());
    }
    std::array<hsize_t, 2> extent{0, 1};
    H5Sget_simple_extent_dims(space, extent.data(), nullptr);
    scan({extent[1], H5Tget_size(type_), H5Tget_order(type_) != H5T_ORDER_BE,
          H5Tget_sign(type_) == H5T_SGN_2},
         extent[0]);
  }

 private:
  std::string read_records(uint64_t first, uint64_t count) const final {
    const std::lock_guard lock(hdf5_library_mutex);
    const std::array<hsize_t, 2> start{first, 0};
    const std::array<hsize_t, 2> extent{count, record_.elements};
    const Hdf5Handle in_file(H5Dget_space(dataset_));
    const Hdf5Handle in_memory(H5Screate_simple(dimensions_, extent.data(), nullptr));
    H5Sselect_hyperslab(in_file, H5S_SELECT_SET, start.data(), nullptr, extent.data(), nullptr);
    std::string records(count * record_.bytes(), '\0');
    if (H5Dread(dataset_, type_, in_memory, in_file, H5P_DEFAULT, records.data()) < 0) {
      refuse("{} is damaged from record {} on; save it again", bytes_.name(), first);
    }
    return records;
  }

  Hdf5Handle file_, dataset_, type_;
  int dimensions_ = 0;
};

}  // namespace

std::unique_ptr<ListFile> open_hdf5_list(FileBytes bytes, const FileFormat& format) {
  return std::make_unique<Hdf5List>(std::move(bytes), format);
}

}  // namespace wagner
