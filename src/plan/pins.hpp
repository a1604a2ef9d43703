// The [plan] table: the choices that a user fixes. The planner searches the rest.
#pragma once

#include <optional>
#include <vector>

#include "base/table.hpp"
#include "plan/plan.hpp"

namespace wagner {

struct Pins {
  static Pins read(const Table& table);

  Table table;
  std::optional<Method> method;
  std::optional<int> list_bits;
  std::optional<int> lists;
  std::optional<bool> on_demand;
  std::vector<int> clamping;
  std::vector<int> linearized;
  std::vector<Representation> representations;  // by level; the last one goes on
  int position_bits = 8;
  std::optional<int> part_bits;
  std::optional<bool> on_disk;
};

// The index of a word among `names`, as an enumeration.
template <typename Enum>
Enum read_named(const Table& table, const std::string& key, const std::vector<std::string>& names) {
  const std::string name = table.choice(key, names);
  int index = 0;
  while (names[index] != name) ++index;
  return static_cast<Enum>(index);
}

std::vector<int> read_small_integers(const Table& table, const std::string& key, int least,
                                     int most);

}  // namespace wagner
