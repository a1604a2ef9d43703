#include "run/difference.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/text.hpp"

namespace wagner {

std::optional<std::string> first_difference(const std::string& name, const Json& stored,
                                            const Json& wanted) {
  if (stored.is_object() && wanted.is_object()) {
    for (const Json* side : {&wanted, &stored}) {
      for (const auto& item : side->items()) {
        const std::string& key = item.key();
        auto difference = first_difference(fmt::format("{}.{}", name, key),
                                           stored.value(key, Json()), wanted.value(key, Json()));
        if (difference) return difference;
      }
    }
    return std::nullopt;
  }
  if (stored.is_array() && wanted.is_array() && stored.size() == wanted.size()) {
    for (size_t at = 0; at < stored.size(); ++at) {
      auto difference = first_difference(fmt::format("{}[{}]", name, at), stored[at], wanted[at]);
      if (difference) return difference;
    }
    return std::nullopt;
  }
  if (stored == wanted) return std::nullopt;
  const auto shown = [](const Json& value) {
    return value.is_null() ? "unset" : excerpt(value.dump());
  };
  return fmt::format("{} is {} there, not {}", name, shown(stored), shown(wanted));
}

}  // namespace wagner
