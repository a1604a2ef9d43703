#include "base/json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <vector>

namespace wagner {

std::string readable_json(const Json& value, int indent) {
  if (!value.is_structured() || value.empty()) {
    return value.dump(-1, ' ', false, Json::error_handler_t::replace);
  }
  std::vector<std::string> items;
  for (const auto& item : value.items()) {
    const std::string key = value.is_object() ? readable_json(item.key()) + ": " : "";
    items.push_back(key + readable_json(item.value(), indent + 2));
  }
  if (value.is_array() && std::ranges::none_of(value, &Json::is_structured)) {
    return fmt::format("[{}]", fmt::join(items, ", "));
  }
  const std::string line = "\n" + std::string(indent, ' ');
  return fmt::format("{}{}  {}{}{}", value.is_array() ? '[' : '{', line,
                     fmt::join(items, "," + line + "  "), line, value.is_array() ? ']' : '}');
}

}  // namespace wagner
