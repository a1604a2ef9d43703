// What every user of the HDF5 library needs.
#pragma once

#include <hdf5.h>

#include <mutex>
#include <utility>

namespace wagner {

// The library may be built without thread safety, and the record is written from its own thread.
inline std::mutex hdf5_library_mutex;

// Owns an identifier of any kind. That of a failed call is negative, and fails the next call too.
class Hdf5Handle {
 public:
  explicit Hdf5Handle(hid_t id) : id_(id) {}
  Hdf5Handle(Hdf5Handle&& other) noexcept : id_(std::exchange(other.id_, H5I_INVALID_HID)) {}
  ~Hdf5Handle() {
    if (id_ >= 0) H5Idec_ref(id_);
  }
  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

}  // namespace wagner
