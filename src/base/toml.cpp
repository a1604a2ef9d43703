#include "base/toml.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "base/units.hpp"

namespace wagner {
namespace {

Json from_toml_node(const toml::node& node, const std::string& name, Origin& origin) {
  origin.places[name] = fmt::format("{}:{}", origin.name, node.source().begin.line);
  if (const auto* table = node.as_table()) {
    Json object = Json::object();
    for (const auto& [key, value] : *table) {
      const std::string word(key.str());
      object[word] =
          from_toml_node(value, name.empty() ? word : fmt::format("{}.{}", name, word), origin);
    }
    return object;
  }
  if (const auto* array = node.as_array()) {
    Json items = Json::array();
    for (const auto& item : *array) {
      items.push_back(from_toml_node(item, fmt::format("{}[{}]", name, items.size()), origin));
    }
    return items;
  }
  if (const auto* whole = node.as_integer()) return whole->get();
  if (const auto* real = node.as_floating_point()) return real->get();
  if (const auto* flag = node.as_boolean()) return flag->get();
  if (const auto* text = node.as_string()) return text->get();
  refuse("{}: {} is a date or a time of day; put it in quotes", origin.places[name], name);
}

// A no-break space in quotes may belong to a message or a path. One outside them shows that the
// file was pasted from a page, where they all stand for spaces.
toml::table parse_document(const std::string& text) {
  try {
    return toml::parse(normalize_encoding(text));
  } catch (const toml::parse_error&) {
    return toml::parse(normalize_text(text));
  }
}

// Digits that a number would not give back (0x1f, 007, 12e4) stay text: they may be hex.
Json override_value(const std::string& text) {
  try {
    Origin unused;
    Json value = from_toml_node(toml::parse("value = " + text), "", unused).at("value");
    const bool is_hex_text = value.is_number() && value.dump() != text &&
                             text.find_first_of(".-+_") == std::string::npos;
    return is_hex_text ? Json(text) : value;
  } catch (const std::runtime_error&) {
    return text;
  }
}

void apply_override(const std::string& assignment, Json& content, Origin& origin) {
  const size_t equals = assignment.find('=');
  const std::string name(trim(std::string_view(assignment).substr(0, equals)));
  Json* node = &content;
  std::string path;
  for (const auto word : split(name, '.')) {
    if (equals == std::string::npos || word.empty() || !(node->is_object() || node->is_null())) {
      refuse("--set {}: write it as table.key=value, such as plan.list_bits=26",
             excerpt(assignment));
    }
    node = &(*node)[std::string(word)];
    path += (path.empty() ? "" : ".") + std::string(word);
    origin.places.emplace(path, "--set");
  }
  origin.typed[name] = trim(std::string_view(assignment).substr(equals + 1));
  *node = override_value(origin.typed[name]);
  origin.places[name] = "--set";
}

bool is_table_array(const Json& value) {
  return value.is_array() && !value.empty() && std::ranges::all_of(value, &Json::is_object);
}

// As in JSON, but TOML forbids a bare DEL, and normalize_text() would change the other two.
std::string toml_string(const Json& value) {
  std::string text = value.dump(-1, ' ', false, Json::error_handler_t::replace);
  constexpr std::array<std::pair<std::string_view, std::string_view>, 3> escapes = {
      {{"\x7f", "\\u007f"}, {"\xc2\xa0", "\\u00a0"}, {"\xef\xbb\xbf", "\\ufeff"}}};
  for (const auto& [raw, escaped] : escapes) {
    for (size_t at = text.find(raw); at != std::string::npos; at = text.find(raw, at)) {
      text.replace(at, raw.size(), escaped);
    }
  }
  return text;
}

std::string toml_key(const std::string& key) {
  const bool is_bare = !key.empty() && std::ranges::all_of(key, [](uint8_t letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '-';
  });
  return is_bare ? key : toml_string(key);
}

std::string inline_toml(const Json& value) {
  if (value.is_string()) return toml_string(value);
  if (value.is_number_float() && !std::isfinite(value.get<double>())) {
    return fmt::format("{}", value.get<double>());
  }
  // TOML's integers are signed.
  if (value.is_number_unsigned() && value.get<uint64_t>() > INT64_MAX) {
    return toml_string(value.dump());
  }
  if (!value.is_structured()) return value.dump();
  std::vector<std::string> items;
  for (const auto& item : value.items()) {
    if (item.value().is_null()) continue;
    items.push_back((value.is_object() ? toml_key(item.key()) + " = " : "") +
                    inline_toml(item.value()));
  }
  const std::string joined = fmt::format("{}", fmt::join(items, ", "));
  return value.is_object() ? "{" + joined + "}" : "[" + joined + "]";
}

// Tables within an array's tables are written inline.
void write_table(const Json& table, const std::string& prefix, bool in_array, std::string& text) {
  const auto has_header = [&](const Json& value) {
    return !in_array && (value.is_object() || is_table_array(value));
  };
  for (const auto& [key, value] : table.items()) {
    if (!value.is_null() && !has_header(value)) {
      text += fmt::format("{} = {}\n", toml_key(key), inline_toml(value));
    }
  }
  for (const auto& [key, value] : table.items()) {
    if (!has_header(value)) continue;
    const std::string name = prefix + toml_key(key);
    if (value.is_object()) {
      text += fmt::format("{}[{}]\n", text.empty() ? "" : "\n", name);
      write_table(value, name + ".", false, text);
      continue;
    }
    for (const Json& item : value) {
      text += fmt::format("\n[[{}]]\n", name);
      write_table(item, "", true, text);
    }
  }
}

}  // namespace

Table parse_toml(const std::string& text, Origin origin,
                 const std::vector<std::string>& overrides) {
  Json content;
  try {
    content = from_toml_node(parse_document(text), "", origin);
  } catch (const toml::parse_error& error) {
    const std::string clean = normalize_text(text);
    const auto lines = split(clean, '\n');
    const size_t line = std::clamp<size_t>(error.source().begin.line, 1, lines.size());
    refuse(
        "{}:{}: '{}' is not TOML ({}). Write key = value, put text in straight quotes, and start "
        "a comment with #",
        origin.name, line, excerpt(trim(lines[line - 1])), error.description());
  }
  for (const auto& assignment : overrides) apply_override(assignment, content, origin);
  return {std::move(content), std::move(origin)};
}

Table read_toml(const std::filesystem::path& path, const std::vector<std::string>& overrides) {
  return parse_toml(read_file(path, 16 * MiB), {path.string(), path.parent_path(), {}}, overrides);
}

std::string to_toml(const Json& table) {
  std::string text;
  write_table(table, "", false, text);
  return text;
}

}  // namespace wagner
