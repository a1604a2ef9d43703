// Text with one hex value on each line.
#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "problems/list_file.hpp"

namespace wagner {
namespace {

constexpr uint64_t values_between_marks = 256;
constexpr uint64_t max_line_bytes = MiB;
constexpr uint64_t max_utf16_bytes = 64 * MiB;

// The line without its comment, and without the padding that editors and spreadsheets add.
std::string_view value_on(std::string_view line) {
  line = line.substr(0, line.find('#'));
  constexpr std::string_view padding = " \t\f\v,;\"'\xC2\xA0\xEF\xBB\xBF\x1A";
  while (!line.empty() && padding.find(line.front()) != std::string_view::npos)
    line.remove_prefix(1);
  while (!line.empty() && padding.find(line.back()) != std::string_view::npos)
    line.remove_suffix(1);
  return line.starts_with("//") ? "" : line;
}

// Cuts off the first line and its end: LF, CRLF or CR.
std::string_view take_line(std::string_view& text) {
  const auto end =
      std::ranges::find_if(text, [](char letter) { return letter == '\n' || letter == '\r'; });
  const std::string_view line(text.begin(), end);
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<size_t>(1, text.size()));
  return line;
}

// A title has more letters that are no hex digit than a mistyped value could have.
bool is_clearly_title(std::string_view text) {
  if (text.starts_with("0x") || text.starts_with("0X")) return false;
  const auto others =
      std::ranges::count_if(text, [](char letter) { return hex_digit(letter) < 0; });
  const auto letters = std::ranges::count_if(text, [](char letter) {
    return hex_digit(letter) < 0 && letter != ' ' && letter != ',' && letter != ';' &&
           letter != '\t';
  });
  return letters >= 2 && 4 * static_cast<size_t>(others) >= text.size();
}

class HexList : public ListFile {
 public:
  HexList(FileBytes bytes, const FileFormat& format, const Note& note)
      : ListFile(std::move(bytes), format), end_(bytes_.size()) {
    const std::string start = bytes_.read(0, 2);
    if (start == "\xFF\xFE" || start == "\xFE\xFF") {
      if (end_ > max_utf16_bytes)
        refuse("{} is UTF-16 and over 64 MiB; save it as UTF-8", bytes_.name());
      converted_ = normalize_text(bytes_.read(0, end_));
      end_ = converted_->size();
    }
    scan(note);
  }

  void read(uint64_t first, uint64_t count, uint64_t* words) const override {
    for (uint64_t mark = first / values_between_marks; count > 0; ++mark) {
      const std::string piece = text(marks_[mark], marks_[mark + 1] - marks_[mark]);
      uint64_t index = mark * values_between_marks;
      for (std::string_view rest = piece; count > 0 && !rest.empty();) {
        const std::string_view value = value_on(take_line(rest));
        if (value.empty() || index++ < first) continue;
        parse_hex(value, format_.bits, words);
        words += words_;
        --count;
      }
      if (count > 0 && mark + 2 == marks_.size()) fault("{} changed during the run", bytes_.name());
    }
  }

 private:
  std::string text(uint64_t offset, uint64_t count) const {
    return converted_ ? converted_->substr(offset, count) : bytes_.read(offset, count);
  }

  void scan(const Note& note) {
    uint64_t line_number = 0;
    for (uint64_t offset = 0; offset < end_;) {
      const std::string piece = text(offset, max_line_bytes);
      const bool is_last = offset + piece.size() == end_;
      const uint64_t piece_start = offset;
      for (std::string_view rest = piece; !rest.empty();) {
        const std::string_view line = take_line(rest);
        if (rest.empty() && !is_last) break;  // it may go on in the next piece
        if (++line_number > format_.skip_lines.value_or(0))
          take(value_on(line), line_number, offset, note);
        offset = piece_start + piece.size() - rest.size();
      }
      if (offset == piece_start) {
        refuse(
            "{}:{}: the line is over 1 MiB long; put one value on each line, or set format = "
            "\"raw\"",
            bytes_.name(), line_number + 1);
      }
    }
    marks_.push_back(end_);
  }

  void take(std::string_view value, uint64_t line_number, uint64_t offset, const Note& note) {
    if (value.empty()) return;
    const auto place = [&] {
      return fmt::format("{}:{}: '{}'", bytes_.name(), line_number, excerpt(value));
    };
    const bool may_be_title = size_ == 0 && !has_title_ && !format_.skip_lines;
    const HexFault fault = parse_hex(value, format_.bits, scratch_.words.data());
    if (fault == HexFault::not_hex && may_be_title && is_clearly_title(value)) {
      has_title_ = true;
      note(place() + " is skipped as a title");
      return;
    }
    if (fault == HexFault::not_hex) {
      refuse(
          "{} is not one hex value; correct it{}", place(),
          size_ == 0 ? fmt::format(", or set skip_lines = {} if it is a title", line_number) : "");
    }
    if (fault == HexFault::too_wide) {
      refuse("{} has more than {} bits; correct it, or raise the width", place(), format_.bits);
    }
    if (const auto complaint = range_fault(scratch_.words.data()))
      refuse("{} {}", place(), *complaint);
    if (size_++ % values_between_marks == 0) marks_.push_back(offset);
  }

  uint64_t end_;
  std::optional<std::string> converted_;
  std::vector<uint64_t> marks_;  // where every 256th value's line starts, and the end
  bool has_title_ = false;
  Wide scratch_;
};

}  // namespace

std::unique_ptr<ListFile> open_hex_list(FileBytes bytes, const FileFormat& format,
                                        const Note& note) {
  return std::make_unique<HexList>(std::move(bytes), format, note);
}

}  // namespace wagner
