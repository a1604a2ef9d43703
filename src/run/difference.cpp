#include "run/difference.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/text.hpp"

namespace wagner {
namespace {

std::string written_out(const Json& value) {
  return value.is_null() ? "unset" : value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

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
  const std::string there = written_out(stored);
  const std::string here = written_out(wanted);
  // An excerpt from the start of two long values may show no difference.
  const size_t common = std::ranges::mismatch(there, here).in1 - there.begin();
  const size_t skipped = common > 30 ? common - 10 : 0;
  return fmt::format("{0} is {1}{2} there, not {1}{3}", name, skipped > 0 ? "..." : "",
                     excerpt(there.substr(skipped)), excerpt(here.substr(skipped)));
}

}  // namespace wagner
