#include "plan/pins.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "base/text.hpp"
#include "problems/linearized.hpp"

namespace wagner {
namespace {

int read_log2(const Table& table, const std::string& key, int64_t most) {
  const auto value = static_cast<uint64_t>(table.integer(key, 1, most));
  if (!std::has_single_bit(value)) {
    table.refuse_key(key, fmt::format("must be a power of two, such as {}", std::bit_floor(value)));
  }
  return std::countr_zero(value);
}

std::vector<Representation> read_representations(const Table& table) {
  std::vector<Representation> representations;
  for (const std::string& word : table.texts("representation")) {
    const auto found = std::ranges::find(representation_names, lower_case(word));
    if (found == representation_names.end()) {
      table.refuse_key("representation", fmt::format("has '{}'; choose among {}", excerpt(word),
                                                     fmt::join(representation_names, ", ")));
    }
    representations.push_back(static_cast<Representation>(found - representation_names.begin()));
  }
  return representations;
}

}  // namespace

std::vector<int> read_small_integers(const Table& table, const std::string& key, int least,
                                     int most) {
  if (!table.has(key)) return {};
  const std::vector<int64_t> wide = table.integers(key, least, most);
  return {wide.begin(), wide.end()};
}

Pins Pins::read(const Table& table) {
  const std::vector<std::string> searched{"list_bits",      "lists",         "leaves", "clamping",
                                          "representation", "position_bits", "parts",  "place"};
  std::vector<std::string> keys = searched;
  keys.insert(keys.end(), {"method", "linearized", "list", "version"});
  table.allow_only(keys);
  for (const std::string& key : searched) {
    if (table.has("list") && table.has(key)) {
      table.refuse_key(
          key, "has no effect on a plan whose lists are written out; edit those, or remove them");
    }
  }
  Pins pins{.table = table};
  std::vector<std::string> methods = method_names;
  methods.emplace_back("auto");
  if (table.has("method") && table.choice("method", methods) != "auto") {
    pins.method = read_named<Method>(table, "method", method_names);
  }
  if (table.has("list_bits")) pins.list_bits = table.integer("list_bits", 0, max_value_bits / 2);
  if (table.has("lists")) pins.lists = 1 << read_log2(table, "lists", 1024);
  if (table.has("leaves"))
    pins.on_demand = table.choice("leaves", {"stored", "on-demand"}) != "stored";
  pins.clamping = read_small_integers(table, "clamping", 0, max_value_bits);
  pins.linearized = read_small_integers(table, "linearized", 2, max_linearized_columns);
  if (!pins.linearized.empty()) {
    if (pins.method.value_or(Method::linearized) != Method::linearized) {
      table.refuse_key("linearized", "needs method = \"linearized\"");
    }
    pins.method = Method::linearized;
  }
  if (table.has("representation")) pins.representations = read_representations(table);
  if (table.has("position_bits"))
    pins.position_bits = static_cast<int>(table.integer("position_bits", 1, 56));
  if (table.has("parts")) pins.part_bits = read_log2(table, "parts", int64_t{1} << 24);
  if (table.has("place")) pins.on_disk = table.choice("place", {"ram", "disk"}) == "disk";
  return pins;
}

}  // namespace wagner
