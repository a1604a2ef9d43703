#include "problems/typed_positions.hpp"

#include <algorithm>
#include <cctype>

#include "base/error.hpp"
#include "base/text.hpp"

namespace wagner {
namespace {

std::vector<std::string_view> words_of(std::string_view line) {
  constexpr std::string_view separators = " \t\f\v,;|()[]{}\"'";
  std::vector<std::string_view> words;
  for (size_t start = line.find_first_not_of(separators); start != std::string_view::npos;) {
    const size_t end = line.find_first_of(separators, start);
    words.push_back(line.substr(start, end - start));
    start = line.find_first_not_of(separators, end);
  }
  return words;
}

// Drops "Positions:" or "x =", or the whole line if it begins with a word and is no list.
std::string_view without_title(std::string_view line) {
  const auto words = words_of(line);
  if (words.empty() || std::isalpha(static_cast<uint8_t>(words[0][0])) == 0) return line;
  const size_t label_end = line.find_last_of(":=");
  if (label_end != std::string_view::npos) return line.substr(label_end + 1);
  const auto numbers = std::ranges::count_if(
      words, [](std::string_view word) { return parse_unsigned(word).has_value(); });
  return 2 * static_cast<size_t>(numbers) < words.size() ? "" : line;
}

}  // namespace

std::vector<uint64_t> read_typed_positions(std::string_view text, const std::string& source) {
  std::vector<uint64_t> positions;
  size_t line_number = 0;
  for (std::string_view line : split(text, '\n')) {
    ++line_number;
    line = line.substr(0, line.find('#'));
    if (positions.empty()) line = without_title(line);
    for (std::string_view word : words_of(line)) {
      if (word.ends_with('.')) word.remove_suffix(1);
      if (word.empty() || lower_case(word) == "and") continue;
      const auto position = parse_unsigned(word);
      if (!position) {
        refuse(
            "{}:{}: '{}' is not a position; type whole decimal numbers, and put # before a remark",
            source, line_number, excerpt(word));
      }
      positions.push_back(*position);
    }
  }
  if (positions.empty()) refuse("{} holds no positions; type them as decimal numbers", source);
  return positions;
}

}  // namespace wagner
