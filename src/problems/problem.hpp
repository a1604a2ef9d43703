// A k-sum problem: pick values from every block so that they sum to the target.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "base/verdict.hpp"
#include "problems/shape.hpp"
#include "problems/wide.hpp"

namespace wagner {

struct Pick {
  size_t block = 0;
  uint64_t index = 0;

  auto operator<=>(const Pick&) const = default;
};

struct Solution {
  std::vector<uint64_t> positions;
  uint64_t instance = 0;

  auto operator<=>(const Solution&) const = default;
};

struct InputFile {
  std::filesystem::path path;
  std::string sha256;
};

// What is printed and stored beside the positions of a solution.
struct Details {
  std::vector<std::string> values;  // in hex, one for each position
  std::vector<std::pair<std::string, std::string>> fields;
};

// Any member may be called from several threads at once.
class Problem {
 public:
  virtual ~Problem() = default;

  virtual const Shape& shape() const = 0;
  // One line for the user.
  virtual std::string title() const = 0;

  // Writes words_for(bits) words for each index, the lowest first. The lowest bits are joined
  // first, so they should be close to uniform.
  virtual void values(uint64_t instance, size_t block, std::span<const uint64_t> indices,
                      uint64_t* words) const = 0;
  virtual Wide target(uint64_t /*instance*/) const { return {}; }

  // Checks a claim from the definition of the problem, without the engine.
  virtual Verdict verify(const Solution& solution) const = 0;

  // The claim that the engine's picks stand for, if any. They come in the order of the tree. By
  // default the positions are their indices, in the order of the blocks.
  virtual std::optional<Solution> solution_of(uint64_t instance, std::span<const Pick> picks) const;

  // Solutions that need no search.
  virtual std::vector<Solution> evident_solutions() const { return {}; }
  // Why there can be no solution, if that is evident.
  virtual std::optional<std::string> obstacle() const { return std::nullopt; }
  // Of a valid solution.
  virtual Details details(const Solution& /*solution*/) const { return {}; }
  virtual std::vector<InputFile> inputs() const { return {}; }

  // Reads positions as people paste them. `source` names the text in errors.
  virtual Solution read_typed(const std::string& text, const std::string& source) const;
};

}  // namespace wagner
