#include "collide/collision_verifier.hpp"

#include <algorithm>
#include <functional>
#include <sstream>

#include "base/error.hpp"
#include "base/text.hpp"

namespace wagner {
namespace {

// `complain` refuses.
MessagePair parse_messages(const std::vector<std::string>& words,
                           const std::function<void(const std::string&)>& complain) {
  if (words.size() != 2) complain(fmt::format("must hold two messages, not {}", words.size()));
  MessagePair messages;
  for (size_t i = 0; i < messages.size(); ++i) {
    if (words[i].empty()) continue;
    const auto bytes = from_hex(words[i]);
    if (!bytes) {
      complain(fmt::format("holds '{}'; write a message in hex, with two digits for each byte",
                           excerpt(words[i])));
    }
    messages[i] = *bytes;
  }
  return messages;
}

}  // namespace

std::string truncated_digest(const CollisionProblem& problem, std::span<const uint8_t> message) {
  const std::vector<uint8_t> digest = problem.hash.digest(message);
  std::string hex;
  int digit = 0;
  for (int bit = 0; bit < problem.bits; ++bit) {
    digit = 2 * digit + (digest[bit / 8] >> (7 - bit % 8) & 1);
    if ((problem.bits - 1 - bit) % 4 == 0) hex += fmt::format("{:x}", std::exchange(digit, 0));
  }
  return hex;
}

Verdict verify_collision(const CollisionProblem& problem, const MessagePair& messages) {
  if (messages[0] == messages[1]) return Verdict::failed("the two messages are the same");
  for (size_t i = 0; i < messages.size(); ++i) {
    if (std::ranges::mismatch(problem.prefix, messages[i]).in1 != problem.prefix.end()) {
      return Verdict::failed(fmt::format("message {} does not start with the prefix", i + 1));
    }
  }
  const std::string first = truncated_digest(problem, messages[0]);
  const std::string second = truncated_digest(problem, messages[1]);
  if (first != second) {
    return Verdict::failed(
        fmt::format("the messages differ on {}: {} and {}", problem.title(), first, second));
  }
  const std::string start =
      problem.prefix.empty()
          ? ""
          : fmt::format(" that start with the {}-byte prefix", problem.prefix.size());
  return Verdict::proved(fmt::format("two different messages{} collide on {}, with the value {}",
                                     start, problem.title(), first));
}

Verdict verify_collision_document(const CollisionProblem& problem, const Table& document) {
  // A digest describes the file's own problem, and the user may have named another.
  const Table stated = document.table("problem");
  const bool digests_apply = !stated.has("kind") || read_collision_problem(stated) == problem;
  Verdict verdict = Verdict::failed("the file holds no solution");
  for (const Table& solution :
       document.has("messages") ? std::vector{document} : document.tables("solutions")) {
    const MessagePair messages = parse_messages(
        solution.texts("messages"),
        [&](const std::string& complaint) { solution.refuse_key("messages", complaint); });
    verdict = verify_collision(problem, messages);
    if (!verdict.valid) break;
    const std::string digest = truncated_digest(problem, messages[0]);
    if (digests_apply && solution.has("digest") && lower_case(solution.text("digest")) != digest) {
      return Verdict::failed(fmt::format("the messages collide, but with the value {}, not {}",
                                         digest, excerpt(solution.text("digest"))));
    }
  }
  return verdict;
}

Verdict verify_typed_collision(const CollisionProblem& problem, const std::string& text,
                               const std::string& file_name) {
  std::vector<std::string> words;
  std::vector<std::string> lines;  // without their spaces
  for (const std::string_view whole_line : split(text, '\n')) {
    std::string line(whole_line.substr(0, whole_line.find('#')));
    std::ranges::replace_if(
        line,
        [](char sign) { return std::string_view(",;[]{}\"'`").find(sign) != std::string::npos; },
        ' ');
    std::string joined;
    std::istringstream stream(line);
    for (std::string word; stream >> word; joined += word) words.push_back(word);
    if (!joined.empty()) lines.push_back(joined);
  }
  return verify_collision(
      problem, parse_messages(lines.size() == 2 ? lines : words, [&](const std::string& complaint) {
        refuse("{} {}. Give each message a line of its own", file_name, complaint);
      }));
}

}  // namespace wagner
