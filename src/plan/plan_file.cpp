#include "plan/plan_file.hpp"

#include <map>
#include <nlohmann/json.hpp>

#include "plan/validate.hpp"
#include "problems/wide.hpp"

namespace wagner {
namespace {

constexpr int plan_version = 1;
constexpr size_t max_plan_lists = 2047;

void write_layout(const Layout& layout, const std::string& prefix, Json& table) {
  table[prefix + "representation"] = name_of(layout.representation);
  if (layout.position_bits > 0) table[prefix + "position_bits"] = layout.position_bits;
  if (layout.key_bits > 0) table[prefix + "key_bits"] = layout.key_bits;
  table[prefix + "part_bits"] = layout.part_bits;
  table[prefix + "place"] = layout.on_disk ? "disk" : "ram";
}

Layout read_layout(const Table& table, const std::string& prefix, Layout layout) {
  const auto read = [&](const char* key, int most, int& target) {
    if (table.has(prefix + key)) target = static_cast<int>(table.integer(prefix + key, 0, most));
  };
  if (table.has(prefix + "representation")) {
    layout.representation =
        read_named<Representation>(table, prefix + "representation", representation_names);
  }
  read("position_bits", 56, layout.position_bits);
  read("key_bits", 64, layout.key_bits);
  read("part_bits", max_part_bits, layout.part_bits);
  if (table.has(prefix + "place"))
    layout.on_disk = table.choice(prefix + "place", {"ram", "disk"}) == "disk";
  return layout;
}

std::vector<Slot> read_slots(const Table& table) {
  const auto blocks = table.integers("blocks", 0, INT32_MAX);
  const auto column = [&](const std::string& key, int64_t least, int64_t most) {
    auto values = table.integers(key, least, most);
    if (values.size() != blocks.size() || values.empty())
      table.refuse_key(key, "must have one number for each of `blocks`");
    return values;
  };
  const auto firsts = column("first", 0, int64_t{1} << 61);
  const auto counts = column("count", 1, int64_t{1} << 61);
  const auto picks = column("picks", 1, 2);
  std::vector<Slot> slots;
  slots.reserve(blocks.size());
  for (size_t slot = 0; slot < blocks.size(); ++slot) {
    slots.push_back({static_cast<size_t>(blocks[slot]), static_cast<uint64_t>(firsts[slot]),
                     static_cast<uint64_t>(counts[slot]), static_cast<int>(picks[slot])});
  }
  return slots;
}

List read_list(const Table& table, const std::map<std::string, int>& earlier) {
  std::vector<std::string> keys{"name", "zero_bits", "keep"};
  for (const std::string prefix : {"", "recovery_"}) {
    for (const char* key : {"representation", "position_bits", "key_bits", "part_bits", "place"})
      keys.push_back(prefix + key);
  }
  keys.emplace_back("join");
  if (!table.has("join")) keys.insert(keys.end(), {"blocks", "first", "count", "picks"});
  table.allow_only(keys);
  List list{.name = table.text("name"),
            .zero_bits = static_cast<int>(table.integer("zero_bits", 0, max_value_bits + 64))};
  if (earlier.contains(list.name)) table.refuse_key("name", "is taken by an earlier list");
  if (table.has("join")) {
    const auto names = table.texts("join");
    if (names.size() != 2 || !earlier.contains(names[0]) || !earlier.contains(names[1])) {
      table.refuse_key("join", "must name two lists that stand above this one in the file");
    }
    list.left = earlier.at(names[0]);
    list.right = earlier.at(names[1]);
  } else {
    list.slots = read_slots(table);
  }
  if (table.has("keep")) list.keep = read_named<Keep>(table, "keep", keep_names);
  list.layout = read_layout(table, "", {});
  list.recovery = read_layout(table, "recovery_",
                              {.part_bits = list.layout.part_bits, .on_disk = list.layout.on_disk});
  return list;
}

}  // namespace

Json plan_table(const Plan& plan) {
  Json table{{"version", plan_version}, {"method", name_of(plan.method)}};
  if (!plan.linearized.empty()) table["linearized"] = plan.linearized;
  for (const List& list : plan.lists) {
    Json row{{"name", list.name}};
    if (!list.is_leaf())
      row["join"] = Json::array({plan.lists[list.left].name, plan.lists[list.right].name});
    for (const Slot& slot : list.slots) {
      row["blocks"].push_back(slot.block);
      row["first"].push_back(slot.first);
      row["count"].push_back(slot.count);
      row["picks"].push_back(slot.picks);
    }
    row["zero_bits"] = list.zero_bits;
    if (&list != &plan.lists.back()) {
      row["keep"] = name_of(list.keep);
      write_layout(list.layout, "", row);
      if (plan.needs_recovery()) write_layout(list.recovery, "recovery_", row);
    }
    table["list"].push_back(row);
  }
  return table;
}

Plan read_plan(const Pins& pins) {
  const Table& table = pins.table;
  if (table.has("version") && table.integer("version", 1, INT32_MAX) > plan_version) {
    table.refuse_key("version", "is from a later release of wagner; run the plan with that one");
  }
  Plan plan{.method = pins.method.value_or(Method::wagner), .linearized = pins.linearized};
  std::map<std::string, int> numbers;
  for (const Table& row : table.tables("list")) {
    plan.lists.push_back(read_list(row, numbers));
    numbers[plan.lists.back().name] = plan.root();
  }
  if (plan.lists.size() < 2 || plan.lists.size() > max_plan_lists)
    table.refuse_key("list", "must hold from 2 to 2047 lists");
  return plan;
}

}  // namespace wagner
