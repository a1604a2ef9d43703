// What the binary formats share: records of equal size, each a row of unsigned integers with the
// most significant first.
#pragma once

#include "problems/list_file.hpp"

namespace wagner {

class RecordList : public ListFile {
 public:
  void read(uint64_t first, uint64_t count, uint64_t* words) const override;

 protected:
  struct Record {
    size_t elements = 1;
    size_t element_bytes = 1;
    bool little_endian = true;  // within an element
    bool is_signed = false;

    size_t bytes() const { return elements * element_bytes; }
  };

  using ListFile::ListFile;
  // Sets the layout, and checks every value.
  void scan(const Record& record, uint64_t records);
  virtual std::string read_records(uint64_t first, uint64_t count) const = 0;

  Record record_;
};

}  // namespace wagner
