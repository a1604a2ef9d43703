#include "base/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/units.hpp"

namespace wagner {
namespace {

std::string shown(const Json& value) {
  return excerpt(value.dump(-1, ' ', false, Json::error_handler_t::replace));
}

std::string as_typed(const Json& value) {
  return value.is_string() ? normalize_text(value.get<std::string>()) : shown(value);
}

Json as_array(const Json& value) {
  return value.is_array() ? value : Json::array({value});
}

}  // namespace

Table::Table() : Table(Json::object(), {}) {}

Table::Table(Json content, Origin origin, std::string prefix)
    : content_(std::make_shared<Json>(std::move(content))),
      origin_(std::make_shared<Origin>(std::move(origin))),
      prefix_(std::move(prefix)) {}

bool Table::has(const std::string& key) const {
  return content_->contains(key);
}

void Table::refuse_key(const std::string& key, const std::string& complaint) const {
  const auto place = origin_->places.find(prefix_ + key);
  refuse("{}: {}{} {}", place == origin_->places.end() ? origin_->name : place->second, prefix_,
         excerpt(key), complaint);
}

void Table::allow_only(const std::vector<std::string>& keys) const {
  for (const auto& item : content_->items()) {
    if (std::ranges::find(keys, item.key()) != keys.end()) continue;
    refuse_key(item.key(), fmt::format("is not a known key; did you mean '{}'? Known here: {}",
                                       nearest(item.key(), keys), fmt::join(keys, ", ")));
  }
}

const Json& Table::at(const std::string& key) const {
  if (!has(key)) refuse_key(key, "is missing; add it");
  return content_->at(key);
}

std::string Table::text(const std::string& key) const {
  // Hex such as 1234 or 1e10 looks like a number when it comes without quotes.
  const auto typed = origin_->typed.find(prefix_ + key);
  if (at(key).is_number() && typed != origin_->typed.end()) return typed->second;
  if (!at(key).is_string()) refuse_key(key, "must be text in quotes, not " + shown(at(key)));
  return at(key).get<std::string>();
}

std::string Table::choice(const std::string& key, const std::vector<std::string>& choices) const {
  if (!has(key))
    refuse_key(key, fmt::format("is missing; use one of {}", fmt::join(choices, ", ")));
  const std::string typed = as_typed(at(key));
  for (const auto& known : choices) {
    if (lower_case(known) == lower_case(trim(typed))) return known;
  }
  refuse_key(key, fmt::format("cannot be '{}'; did you mean '{}'? Choices: {}", excerpt(typed),
                              nearest(typed, choices), fmt::join(choices, ", ")));
}

int64_t Table::to_integer(const Json& value, const std::string& key, int64_t least,
                          int64_t most) const {
  std::optional<int64_t> whole;
  if (value.is_number_integer() && !value.is_number_unsigned()) {
    whole = value.get<int64_t>();
  } else if (value.is_number_float()) {
    const auto real = value.get<double>();
    if (real == std::floor(real) && std::abs(real) < 0x1p53) whole = static_cast<int64_t>(real);
  } else if (const auto digits = parse_unsigned(trim(as_typed(value)))) {
    if (*digits <= INT64_MAX) whole = static_cast<int64_t>(*digits);
  }
  if (!whole || *whole < least || *whole > most) {
    refuse_key(key, fmt::format("must be a whole number from {} to {}, not {}", least, most,
                                shown(value)));
  }
  return *whole;
}

int64_t Table::integer(const std::string& key, int64_t least, int64_t most) const {
  return to_integer(at(key), key, least, most);
}

double Table::number(const std::string& key, double least, double most) const {
  const Json& value = at(key);
  const double real = value.is_number() ? value.get<double>() : NAN;
  if (std::isnan(real) || real < least || real > most) {
    refuse_key(key,
               fmt::format("must be a number from {} to {}, not {}", least, most, shown(value)));
  }
  return real;
}

bool Table::flag(const std::string& key) const {
  return choice(key, {"true", "false"}) == "true";
}

uint64_t Table::bytes(const std::string& key) const {
  const auto size = parse_bytes(as_typed(at(key)));
  if (!size) refuse_key(key, "must be a size such as \"8GiB\", not " + shown(at(key)));
  return *size;
}

double Table::seconds(const std::string& key) const {
  const auto time = parse_seconds(as_typed(at(key)));
  if (!time) refuse_key(key, "must be a time such as \"90s\" or \"12h\", not " + shown(at(key)));
  return *time;
}

std::vector<std::string> Table::texts(const std::string& key) const {
  std::vector<std::string> values;
  for (const Json& value : as_array(at(key))) {
    if (!value.is_string()) refuse_key(key, "must hold text in quotes, not " + shown(value));
    values.push_back(value.get<std::string>());
  }
  return values;
}

std::vector<int64_t> Table::integers(const std::string& key, int64_t least, int64_t most) const {
  std::vector<int64_t> values;
  for (const Json& value : as_array(at(key))) values.push_back(to_integer(value, key, least, most));
  return values;
}

std::vector<std::filesystem::path> Table::paths(const std::string& key) const {
  const auto place = origin_->places.find(prefix_ + key);
  const bool from_option = place != origin_->places.end() && place->second == "--set";
  std::vector<std::filesystem::path> resolved;
  for (const auto& name : texts(key)) {
    if (name.empty()) refuse_key(key, "is empty; name a file");
    auto full = from_option ? std::filesystem::path(name) : origin_->directory / name;
    const auto beside = origin_->directory / full.filename();
    std::error_code unknown;
    if (origin_->may_have_moved && !exists(full, unknown) && is_regular_file(beside, unknown))
      full = beside;
    resolved.push_back(std::filesystem::absolute(full));
  }
  return resolved;
}

std::filesystem::path Table::path(const std::string& key) const {
  const auto resolved = paths(key);
  if (resolved.size() != 1) refuse_key(key, "must name one file");
  return resolved.front();
}

Table Table::child(const Json& content, const std::string& key) const {
  Table inner = *this;
  inner.content_ = std::shared_ptr<const Json>(content_, &content);
  inner.prefix_ = prefix_ + key + ".";
  return inner;
}

Table Table::table(const std::string& key) const {
  static const Json empty = Json::object();
  if (!has(key)) return child(empty, key);
  if (!at(key).is_object()) refuse_key(key, fmt::format("must be a table: [{}{}]", prefix_, key));
  return child(at(key), key);
}

std::vector<Table> Table::tables(const std::string& key) const {
  std::vector<Table> inner;
  if (!has(key)) return inner;
  const Json& array = at(key);
  if (!array.is_array() || !std::ranges::all_of(array, &Json::is_object)) {
    refuse_key(key, fmt::format("must be an array of tables: [[{}{}]]", prefix_, key));
  }
  for (const Json& content : array) {
    inner.push_back(child(content, fmt::format("{}[{}]", key, inner.size())));
  }
  return inner;
}

}  // namespace wagner
