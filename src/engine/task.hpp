// What a driver asks of the engine, and what it gets back.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "plan/constants.hpp"

namespace wagner {

// An entry of a child of the root that lacks some positions.
struct KnownEntry {
  Wide value;
  std::vector<uint64_t> positions;  // its position field

  bool operator==(const KnownEntry&) const = default;
};

struct OpenMatch {
  KnownEntry left, right;

  bool operator==(const OpenMatch&) const = default;
};

struct Task {
  const Plan& plan;
  const Constants& constants;
  // Turns the picks of a match into a solution, or turns them down. Called from any thread. The
  // Pollard method needs none: its root keeps the least value.
  std::function<std::optional<Solution>(std::span<const Pick>)> accept;
  // The root stops with the part that brings its solutions and open matches to this number.
  uint64_t enough = UINT64_MAX;
  // A leaf that is named here holds only entries whose position starts with the given bits.
  struct Known {
    uint64_t position;
    int bits;
  };
  std::map<int, Known> restrictions;
};

// A complete list.
struct ListSummary {
  std::string name;  // with its round
  uint64_t round = 0;
  int list = 0;
  uint64_t entries = 0;
  uint64_t checksum = 0;
};

// The same on all ranks.
struct Findings {
  bool stopped = false;
  // In the order of the parts, so that the first ones do not depend on ranks or threads.
  std::vector<Solution> solutions;
  std::vector<OpenMatch> open_matches;
  std::optional<Wide> least;
  std::vector<ListSummary> lists;
};

}  // namespace wagner
