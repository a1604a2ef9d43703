// Raw records, and NumPy's .npy.
#include "problems/record_list.hpp"

#include <algorithm>
#include <regex>

#include "base/error.hpp"
#include "base/text.hpp"

namespace wagner {
namespace {

constexpr size_t max_record_bytes = 4096;
constexpr uint64_t records_at_once = 4096;

class PlainRecords : public RecordList {
 public:
  PlainRecords(FileBytes bytes, const FileFormat& format) : RecordList(std::move(bytes), format) {}

  void open_raw() {
    const size_t record_bytes = (format_.bits + 7) / 8;
    if (bytes_.size() % record_bytes != 0) {
      refuse(
          "{} is truncated: record {} at byte {} has {} of its {} bytes; check the file and the "
          "width",
          bytes_.name(), bytes_.size() / record_bytes, bytes_.size() / record_bytes * record_bytes,
          bytes_.size() % record_bytes, record_bytes);
    }
    scan({1, record_bytes, format_.little_endian}, bytes_.size() / record_bytes);
  }

  void open_npy() {
    const std::string header = read_npy_header();
    std::smatch type;
    std::smatch shape;
    if (!std::regex_search(header, type,
                           std::regex(R"('descr'\s*:\s*'([<>|=])([uiSV])(\d{1,4})')")) ||
        !std::regex_search(header, shape,
                           std::regex(R"('shape'\s*:\s*\((\d{1,15})L?,\s*(\d{0,4})L?\s*\))"))) {
      refuse(
          "{} is not an array of integers with one or two dimensions; save it as uint64 or uint8",
          bytes_.name());
    }
    const bool is_bytes = type[2] == "S" || type[2] == "V";
    const Record record{parse_unsigned(shape.str(2)).value_or(1), std::stoul(type.str(3)),
                        !is_bytes && type[1] != ">", type[2] == "i"};
    if (record.elements > 1 &&
        std::regex_search(header, std::regex(R"('fortran_order'\s*:\s*True)"))) {
      refuse("{} is in Fortran order; save numpy.ascontiguousarray of it", bytes_.name());
    }
    const uint64_t records = std::stoull(shape.str(1));
    const uint64_t present = (bytes_.size() - data_offset_) / std::max<size_t>(record.bytes(), 1);
    if (present < records && record.bytes() > 0) {
      refuse("{} is truncated at byte {}: it holds {} of its {} records; save it again",
             bytes_.name(), bytes_.size(), present, records);
    }
    scan(record, records);
  }

 private:
  std::string read_npy_header() {
    const std::string start = bytes_.read(0, 12);
    if (start.size() == 12 && start.starts_with("\x93NUMPY")) {
      const size_t length_bytes = start[6] == 1 ? 2 : 4;
      uint32_t length = 0;
      std::copy_n(&start[8], length_bytes, reinterpret_cast<char*>(&length));
      data_offset_ = 8 + length_bytes + length;
      if (length <= 4096 && data_offset_ <= bytes_.size())
        return bytes_.read(8 + length_bytes, length);
    }
    refuse(
        "{} is truncated or damaged at byte 0: it has no whole .npy header; save it with "
        "numpy.save",
        bytes_.name());
  }

  std::string read_records(uint64_t first, uint64_t count) const override {
    return bytes_.read(data_offset_ + first * record_.bytes(), count * record_.bytes());
  }

  uint64_t data_offset_ = 0;
};

}  // namespace

void RecordList::scan(const Record& record, uint64_t records) {
  if (record.bytes() == 0 || record.bytes() > max_record_bytes) {
    refuse("{} has records of {} bytes; a row is one value, of at most {} bytes", bytes_.name(),
           record.bytes(), max_record_bytes);
  }
  record_ = record;
  size_ = records;
  std::vector<uint64_t> words(records_at_once * words_);
  for (uint64_t first = 0; first < size_; first += records_at_once) {
    read(first, std::min(records_at_once, size_ - first), words.data());
  }
}

void RecordList::read(uint64_t first, uint64_t count, uint64_t* words) const {
  const std::string records = read_records(first, count);
  std::fill_n(words, count * words_, 0);
  const size_t width = record_.element_bytes;
  for (uint64_t index = 0; index < count; ++index, words += words_) {
    const auto refuse_record = [&](const std::string& complaint) {
      refuse("{}: record {} {}", bytes_.name(), first + index, complaint);
    };
    auto* value = reinterpret_cast<uint8_t*>(words);
    size_t place = 0;
    for (size_t element = record_.elements; element-- > 0;) {
      const char* bytes = &records[index * record_.bytes() + element * width];
      uint8_t byte = 0;
      for (size_t at = 0; at < width; ++at, ++place) {
        byte = bytes[record_.little_endian ? at : width - 1 - at];
        if (place < 8 * words_) {
          value[place] = byte;
        } else if (byte != 0) {
          refuse_record(fmt::format("has more than {} bits; raise the width", format_.bits));
        }
      }
      if (record_.is_signed && byte >= 0x80)
        refuse_record("is negative; save the list as unsigned");
    }
    if (const auto complaint = range_fault(words)) refuse_record(*complaint);
  }
}

std::unique_ptr<ListFile> open_raw_list(FileBytes bytes, const FileFormat& format) {
  auto list = std::make_unique<PlainRecords>(std::move(bytes), format);
  list->open_raw();
  return list;
}

std::unique_ptr<ListFile> open_npy_list(FileBytes bytes, const FileFormat& format) {
  auto list = std::make_unique<PlainRecords>(std::move(bytes), format);
  list->open_npy();
  return list;
}

}  // namespace wagner
